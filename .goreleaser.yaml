# goreleaser release --snapshot --clean    builds every archive into dist/ and publishes nothing
version: 2
project_name: wireback

builds:
  - &program
    id: wireback
    main: ./cmd/wireback
    binary: wireback
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X wireback/internal/release.Version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - { <<: *program, id: radar-hook, main: ./cmd/radar-hook, binary: radar-hook }
  - { <<: *program, id: stop-review, main: ./cmd/stop-review, binary: stop-review }
  - { <<: *program, id: reinforce, main: ./cmd/reinforce, binary: reinforce }

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    # With the plugin inside, an unpacked archive is also a marketplace.
    files:
      - install.sh
      - hooks.example.json
      - LICENSE
      - README*
      - CHANGELOG*
      - docs
      - plugin
      - .claude-plugin

checksum:
  name_template: checksums.txt

# CHANGELOG.md is written for users; the commit log is not.
changelog:
  disable: true
