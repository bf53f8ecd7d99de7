package wordlist

import "testing"

func TestAnItemIsWhole(t *testing.T) {
	for word, want := range map[string]bool{"go": true, "go vet": true, "vet": false, "": false, "cargo|go vet": false} {
		if Has("cargo|go vet|go", word) != want {
			t.Errorf("Has(%q) is not %v", word, want)
		}
	}
	if !HasWord("cargo\n\tgo", "go") || HasWord("cargo go", "cargo go") || !Within("go vet ./...", "x||vet") || Within("go", "x||vet") {
		t.Error("HasWord or Within is wrong")
	}
}
