package memory

import (
	"testing"

	"pgregory.net/rapid"

	"wireback/internal/testkit/property"
)

func TestAFileEditHoldsOnlyTheLinesThatChanged(t *testing.T) {
	for _, c := range []struct{ before, after, from, to string }{
		{"key\n", "key\n\ncheck\n", "", "\ncheck\n"},
		{"key", "key\n\ncheck\n", "", "\n\ncheck\n"},
		{"key\ncheck\nkey\n", "key\nkey\n", "check\n", ""},
		{"key\r\nold\r\nkey", "key\r\nnew\r\nkey", "old\r\n", "new\r\n"},
	} {
		if edit := NewFileEdit("f", c.before, c.after); edit.From != c.from || edit.To != c.to {
			t.Errorf("%q to %q: got %q to %q, want %q to %q", c.before, c.after, edit.From, edit.To, c.from, c.to)
		}
	}
}

func TestAFileEditGivesBackTheOriginalUnlessEditedSince(t *testing.T) {
	content := rapid.StringOf(rapid.RuneFrom([]rune("aé\r\n")))
	property.Check(t, func(t *rapid.T) {
		before, after := content.Draw(t, "before"), content.Draw(t, "after")
		edit := NewFileEdit("f", before, after)
		for _, now := range []string{after, before} {
			if got, ok := edit.original(now); !ok || got != before {
				t.Fatalf("from %q: got %q, %v", now, got, ok)
			}
		}
		if _, ok := edit.original(after + "x"); ok {
			t.Fatal("an edited file would be overwritten")
		}
	})
}
