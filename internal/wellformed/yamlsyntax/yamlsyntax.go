// Package yamlsyntax is the YAML parser of package wellformed, kept apart so
// that hooks do not link it.
package yamlsyntax

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"wireback/internal/wellformed"
)

// Parse returns the first fault in any document of content, or nil. It builds
// nodes and no values, so any tag passes and aliases are not expanded.
func Parse(content string) *wellformed.Fault {
	decoder := yaml.NewDecoder(strings.NewReader(content))
	for {
		err := decoder.Decode(new(yaml.Node))
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return faultOf(err)
		}
	}
}

func faultOf(err error) *wellformed.Fault {
	fault := &wellformed.Fault{Language: "YAML", Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if strings.Contains(fault.Message, "incompatible YAML document") {
		return nil // the library reads no %YAML 1.2 directive
	}
	if rest, ok := strings.CutPrefix(fault.Message, "line "); ok {
		number, message, _ := strings.Cut(rest, ": ")
		fault.Line, _ = strconv.Atoi(number)
		fault.Message = message
	}
	return fault
}
