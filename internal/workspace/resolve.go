package workspace

// Resolve reads a path from the config: it expands a leading ~ and anchors a
// relative path at base.
func (e Env) Resolve(base, path string) string { return e.resolve(base, path) }
