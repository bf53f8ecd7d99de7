// Package status is the state of a project at a glance: what recurs, which way it is going, and the
// next thing worth doing. Gather collects it; it is then printed as a screen, as JSON or as
// Prometheus metrics.
package status

import "wireback/internal/stats"

// Status is one project. Its JSON form is that of `wireback status --json`.
type Status struct {
	Project string      `json:"project"`
	Off     bool        `json:"off"`
	Radar   []Recurring `json:"radar"`
	// Trend has the last four ISO weeks, oldest first.
	Trend []Week `json:"trend"`
	// Overall sets the hits of the four weeks up to LastActive against those of the twelve before.
	Overall    stats.Comparison `json:"overall"`
	LastActive string           `json:"last_active"`
	Totals     Totals           `json:"totals"`
	Lessons    Stages           `json:"lessons"`
	Jobs       []Job            `json:"jobs"`
	// Problems are the parts of Wireback that are broken, and the files that could not be read.
	Problems []string `json:"problems"`
	// Next has the things worth doing, the most pressing first.
	Next []Action `json:"next"`
}

// Recurring is a line of the radar.
type Recurring struct {
	ID    string `json:"id"`
	Hits  int    `json:"hits"`
	Gloss string `json:"gloss"`
}

// Week is one ISO week of the trend.
type Week struct {
	Name  string `json:"week"`
	Hits  int    `json:"hits"`
	Turns int    `json:"turns"`
	// Rate covers the hits whose turns were counted, and the turns that were checked.
	Rate stats.Rate `json:"hit_rate"`
}

// Totals cover the whole history.
type Totals struct {
	Sessions    int `json:"sessions"`
	Turns       int `json:"turns"`
	Hits        int `json:"hits"`
	Corrections int `json:"corrections"`
	Blocks      int `json:"blocked_claims"`
}

// Stages counts lessons by the furthest stage that each has reached. Pending are those due for review.
type Stages struct {
	Pending   int `json:"pending"`
	Active    int `json:"active"`
	Graduated int `json:"graduated"`
	Enforced  int `json:"enforced"`
}

// Job is a scheduled command.
type Job struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// A job that waits for its first run is neither healthy nor failing.
	Healthy bool `json:"healthy"`
	Failing bool `json:"failing"`
}

// Action is something for the user to do.
type Action struct {
	Why     string `json:"why"`
	Command string `json:"command"`
}
