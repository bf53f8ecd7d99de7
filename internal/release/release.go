// Package release names the build.
package release

// Version is replaced by the linker in release archives.
var Version = "0.1.0-dev"
