// Package property runs rapid's property tests from a fixed seed, so that a
// test run can be repeated. RAPID_SEED or -rapid.seed chooses another.
package property

import (
	"flag"
	"sync"

	"pgregory.net/rapid"
)

var seed = sync.OnceValue(func() error {
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return nil
	}
	return flag.Set("rapid.seed", "1")
})

// Check fails the test if it finds input for which holds fails.
func Check(t rapid.TB, holds func(*rapid.T)) {
	t.Helper()
	if err := seed(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, holds)
}
