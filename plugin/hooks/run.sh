#!/bin/sh
# Starts one of Wireback's hook programs for the plugin: run.sh [--first] PROGRAM [ARGUMENT ...]
# --first marks the hook at session start, the only one that says when the programs are missing.

first=
if [ "$1" = --first ]; then
	first=yes
	shift
fi
program=$1
shift

# A settings file that registers the program wins. Claude Code would run both, and the agent
# would be told everything twice.
project=${CLAUDE_PROJECT_DIR:-.}/.claude
key='"command"[[:space:]]*:[[:space:]]*"'
folder='(([^"\\]|\\.)*(/|\\\\))?'
if grep -qsE "$key$folder$program(\\.exe)?[\"' \\]" \
	"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" "$project/settings.json" "$project/settings.local.json"; then
	exit 0
fi

# The programs sit beside `wireback`, whose name, unlike theirs, is not one that others use.
for wireback in "$(command -v wireback)" "$HOME/.local/bin/wireback" "$HOME/go/bin/wireback"; do
	if [ -x "$wireback" ] && [ -x "${wireback%/*}/$program" ]; then
		exec "${wireback%/*}/$program" "$@"
	fi
done

if [ -n "$first" ] && [ "${WIREBACK_OFF:-}" != 1 ]; then
	echo '{"systemMessage": "Wireback is not running: its programs are not on PATH or in ~/.local/bin. To get them, run ./install.sh --no-hooks in the Wireback repository (needs Go) or in an unpacked release archive, then start a new session."}'
fi
