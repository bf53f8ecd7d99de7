#!/bin/sh
# Installs Wireback from a checkout, which needs Go, or from an unpacked release archive, which does not.
set -eu

usage() {
	cat <<'END'
Usage: ./install.sh [--no-hooks]

Puts wireback, radar-hook, stop-review and reinforce in ~/.local/bin (or $PREFIX/bin), registers
the hooks in Claude Code's settings, proves them on a scratch project, and counts what the checks
find in your last 30 days of sessions. Run it again to upgrade; `wireback uninstall` undoes it.

  --no-hooks   leave Claude Code's settings alone: for the plugin, or `wireback install --project`
END
}

fail() {
	printf 'install.sh: %s\n' "$1" >&2
	exit 1
}

heading() {
	printf '\n== %s\n' "$1"
}

# indented COMMAND... prints the start of a command's output, and fails if the command did.
indented() {
	status=0
	"$@" >"$stage/output" 2>&1 </dev/null || status=$?
	awk -v most=20 'NR <= most { print "  " $0 } END { if (NR > most) print "  … and " NR - most " more lines" }' "$stage/output"
	return "$status"
}

register=yes
for argument in "$@"; do
	case $argument in
	--no-hooks) register= ;;
	-h | --help) usage && exit ;;
	*) fail "unknown option $argument; see ./install.sh --help" ;;
	esac
done

case $(uname -s) in
MINGW* | MSYS* | CYGWIN*) exe=.exe ;;
*) exe= ;;
esac
programs="wireback$exe radar-hook$exe stop-review$exe reinforce$exe"
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

if [ -f "$here/go.mod" ]; then
	command -v go >/dev/null ||
		fail "Go is not installed, and this is a source checkout. Install Go (https://go.dev/dl), or use a release archive, which needs none."
else
	for program in $programs; do
		[ -f "$here/$program" ] || fail "$here holds neither the source nor $program. Run the install.sh of a checkout or of an unpacked archive."
	done
fi

prefix=${PREFIX:-${HOME:?is not set}/.local}
# A shell such as zsh leaves the tilde of a quoted or exported PREFIX=~/x in place.
case $prefix in
\~ | \~/*) prefix=$HOME${prefix#?} ;;
esac
{ mkdir -p -- "$prefix/bin" && [ -w "$prefix/bin" ]; } || fail "cannot write to $prefix/bin; set PREFIX to a folder of yours."
bin=$(CDPATH='' cd -- "$prefix/bin" && pwd)

# Staged beside their targets and then renamed, so that a running session never meets half a program.
stage=$(mktemp -d "$bin/.wireback-install.XXXXXX")
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' HUP INT PIPE TERM

if [ -f "$here/go.mod" ]; then
	heading "Building with $(go env GOVERSION)"
	version=$(git -C "$here" describe --tags --always --dirty 2>/dev/null) || version=dev
	(cd "$here" && CGO_ENABLED=0 go build -trimpath -buildvcs=false \
		-ldflags "-s -w -X wireback/internal/release.Version=${version#v}" -o "$stage/" ./cmd/...) ||
		fail "the build failed; nothing was installed."
else
	heading "Copying the programs"
	for program in $programs; do
		cp "$here/$program" "$stage/"
		chmod 755 "$stage/$program"
	done
fi
version=$("$stage/wireback" --version) || fail "these programs do not run here ($(uname -sm)); nothing was installed."
for program in $programs; do
	if [ -e "$bin/$program" ] && [ ! -e "$bin/wireback$exe" ] && ! grep -q wireback/internal "$bin/$program"; then
		fail "$bin/$program is another program with the name of ours. Move it, or set PREFIX; nothing was installed."
	fi
done
for program in $programs; do
	mv -f "$stage/$program" "$bin/$program"
done
printf '  %s is in %s\n' "$version" "$bin"

if [ -n "$register" ]; then
	heading "Registering the hooks"
	indented "$bin/wireback" install || fail "the hooks are not registered. Fix the above, then run: wireback install"
fi

heading "Proving it on a scratch project"
indented "$bin/wireback" doctor --prove || fail "the programs are installed but do not work; wireback doctor says more."

# The install stands even if a history cannot be read, so these two only warn.
heading "Your last 30 days (wireback replay --all --days 30 --record)"
"$bin/wireback" replay --all --days 30 --record </dev/null || echo "  The replay failed, so the radar starts empty."

heading "What it would learn from them (reinforce --all --dry-run)"
indented "$bin/reinforce" --all --dry-run || echo "  The preview failed."

heading "Installed"
if [ -n "$register" ]; then
	echo "  New Claude Code sessions use it."
else
	echo "  No hook is registered yet: enable the plugin, or run wireback install --project in a repository."
fi
echo "  wireback status   shows what it knows"
echo "  reinforce --all   learns from your history now, as previewed above"
case ":$PATH:" in
*":$bin:"* | *":$bin/:"*) ;;
*) printf '  %s is not on your PATH. Add it to run wireback by name.\n' "$bin" ;;
esac
