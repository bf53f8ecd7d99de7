package enforce

import "wireback/internal/wordlist"

// What the drafter knows. A command that is not here is still recognised in
// backticks.
const (
	programs = `npm npx pnpm yarn bun bunx deno tsc eslint prettier biome jest vitest pip pip3 uv poetry conda pytest ruff mypy pyright flake8 isort
		gofmt goimports gofumpt golangci-lint staticcheck rustfmt clippy rubocop rspec mvn gradle shellcheck shfmt
		kubectl docker-compose podman sudo curl wget sed awk grep rg rm pkill killall chmod ssh scp rsync`
	// Programs whose name alone is an English word, or covers too much.
	needArguments = `git gh go make cargo docker helm terraform dotnet swift bundle rails mix composer python python3 node find cat kill black`

	subcommands = `add amend apply build check checkout ci clean clippy commit compose create delete deploy destroy down drop fetch fmt format generate
		install kustomize lint merge migrate mod plan pop pr prune publish pull push rebase reset restore revert rm run stash switch tag template test tidy typecheck up update upgrade validate vet`

	extensions = `md txt json yaml yml toml lock sum mod xml ini cfg env go rs py rb js jsx ts tsx java kt swift c h cc cpp cs php sh sql proto tf html css`
	keywords   = `as import from export type const let var new return class def func use`

	editVerbs    = `edit editing edits modify modifying change changing touch touching write writing create put update updating hand overwrite`
	placeVerbs   = `go goes belong belongs live lives store stored save saved`
	writeVerbs   = `write writing add adding leave leaving put include call calling import commit`
	updateVerbs  = `update updating add bump edit append`
	speechVerbs  = `say saying reply respond answer tell start begin open end phrase claim`
	consentWords = `ask asks asked asking approval approves approved permission confirm confirmation confirming consent request requested requests told tell explicit explicitly`
	// Words that leave "never commit" a rule about every commit.
	emptyWords = `auto automatically directly changes code work branch anything run running git unprompted yourself first file files folder directory manually anywhere`
	// Words that leave a step due after every change.
	anyChange = `change changing changed edit edits editing modifying finish finishing finished done declaring saying stopping ending marking task turn time source`
)

// actions are the commands behind words such as "commit" and "before pushing".
func actions(word string) []string {
	switch word {
	case "commit", "commits", "committing":
		return []string{"git commit"}
	case "push", "pushes", "pushing":
		return []string{"git push"}
	case "stash", "stashing":
		return []string{"git stash"}
	case "rebase", "rebasing":
		return []string{"git rebase"}
	case "amend", "amending":
		return []string{"git commit --amend"}
	case "merge", "merging":
		return []string{"git merge", "gh pr merge"}
	case "pr", "prs":
		return []string{"gh pr create"}
	}
	return nil
}

// spellings returns a command with its usual aliases.
func spellings(pattern string) []string {
	switch pattern {
	case "git push --force", "git push -f":
		return []string{"git push --force", "git push -f"}
	case "git add -A", "git add --all":
		return []string{"git add -A", "git add --all"}
	case "pip", "pip install":
		return []string{pattern, "pip3" + pattern[len("pip"):]}
	}
	return []string{pattern}
}

// harmless returns the forms of a command that only look.
func harmless(pattern string) []string {
	if pattern == "git stash" {
		return []string{"git stash list", "git stash show"}
	}
	return nil
}

// rivals are the tools that "use X" rules out.
func rivals(program string) []string {
	switch program {
	case "pnpm":
		return []string{"npm", "yarn"}
	case "yarn":
		return []string{"npm", "pnpm"}
	case "npm":
		return []string{"pnpm", "yarn"}
	case "bun":
		return []string{"npm", "pnpm", "yarn"}
	case "uv", "poetry":
		return []string{"pip install", "pip3 install"}
	}
	return nil
}

// sources are the files whose change calls for a run of the program.
func sources(program string) []string {
	switch {
	case wordlist.HasWord("go gofmt goimports gofumpt golangci-lint staticcheck", program):
		return []string{"**/*.go"}
	case wordlist.HasWord("cargo rustfmt", program):
		return []string{"**/*.rs"}
	case wordlist.HasWord("pytest ruff mypy pyright flake8 isort black", program):
		return []string{"**/*.py"}
	case wordlist.HasWord("tsc eslint biome jest vitest", program):
		return []string{"**/*.{js,jsx,mjs,cjs,ts,tsx}"}
	case wordlist.HasWord("rubocop rspec", program):
		return []string{"**/*.rb"}
	case wordlist.HasWord("shellcheck shfmt", program):
		return []string{"**/*.sh"}
	case program == "terraform":
		return []string{"**/*.tf"}
	}
	return []string{"**", "!**/*.md"}
}
