version: "2"

run:
  build-tags: [client]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits # A hook pays for every init on every prompt.
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    modernize:
      disable: [stringsbuilder] # It cannot tell a loop of three from a long one.
    usetesting:
      os-mkdir-temp: false # The built programs outlive the test that built them.
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    presets: [std-error-handling]
    rules:
      # Claims and corrections are recognised in several languages, and tests misspell on purpose.
      - path: (_test\.go|internal/(claim|correction|match)/.*)$
        linters: [misspell]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [wireback]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
