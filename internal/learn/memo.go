package learn

// remembering returns f with a memory of its answers. People say the same things again and again,
// which is the point of this package, so a long history has far fewer sentences than signals.
func remembering[K comparable, V any](f func(K) V) func(K) V {
	answers := map[K]V{}
	return func(key K) V {
		answer, known := answers[key]
		if !known {
			answer = f(key)
			answers[key] = answer
		}
		return answer
	}
}
