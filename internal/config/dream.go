package config

// Dream is the [dream] table as it was written. Package dream validates the
// values and supplies the defaults.
type Dream struct {
	Model string `toml:"model"`
	// Budget is what one run may spend, in dollars.
	Budget *float64 `toml:"budget"`
	// Timeout is how long one call may take.
	Timeout string `toml:"timeout"`

	Origin Origin `toml:"-" json:"-"`
}
