package config

import "fmt"

// Check is a [[check]] table as it was written. Package check validates it.
type Check struct {
	ID          string  `toml:"id" json:"id"`
	Say         string  `toml:"say,omitempty" json:"say,omitempty"`
	Command     Strings `toml:"command,omitempty" json:"command,omitempty"`
	Except      Strings `toml:"except,omitempty" json:"except,omitempty"`
	Path        Strings `toml:"path,omitempty" json:"path,omitempty"`
	Text        Strings `toml:"text,omitempty" json:"text,omitempty"`
	Reply       Strings `toml:"reply,omitempty" json:"reply,omitempty"`
	NeedsRun    Strings `toml:"needs_run,omitempty" json:"needs_run,omitempty"`
	NeedsEdit   Strings `toml:"needs_edit,omitempty" json:"needs_edit,omitempty"`
	Verify      Strings `toml:"verify,omitempty" json:"verify,omitempty"`
	Timeout     string  `toml:"timeout,omitempty" json:"timeout,omitempty"`
	UnlessAsked Strings `toml:"unless_asked,omitempty" json:"unless_asked,omitempty"`
	Mode        string  `toml:"mode,omitempty" json:"mode,omitempty"`

	Origin Origin `toml:"-" json:"-"`
}

// Strings is a value that may be written as one string or as a list of them.
type Strings []string

// UnmarshalTOML implements toml.Unmarshaler.
func (s *Strings) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	*s = make(Strings, len(items))
	for i, item := range items {
		text, ok := item.(string)
		if !ok {
			return fmt.Errorf("want a string or a list of strings, not %v", item)
		}
		(*s)[i] = text
	}
	return nil
}
