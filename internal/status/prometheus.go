package status

import (
	"fmt"
	"io"
	"strings"
)

// sample is a value with its labels, as name, value, name, value.
type sample struct {
	value  int
	labels []string
}

type metric struct {
	name, kind, help string
	samples          func(Status) []sample
}

func one(value int) []sample { return []sample{{value: value}} }

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// metrics avoid the label "job", which Prometheus sets itself.
func metrics() []metric {
	return []metric{
		{"turns_total", "counter", "Turns worked.", func(s Status) []sample { return one(s.Totals.Turns) }},
		{"corrections_total", "counter", "Prompts that corrected the agent.", func(s Status) []sample { return one(s.Totals.Corrections) }},
		{"blocked_claims_total", "counter", "Turns in which an unverified claim was blocked.", func(s Status) []sample { return one(s.Totals.Blocks) }},
		{"hits", "gauge", "Mistakes on record. Falls when hits are dismissed.", func(s Status) []sample { return one(s.Totals.Hits) }},
		{"radar_hits", "gauge", "Hits in the last 14 days of each id on the radar.", func(s Status) (samples []sample) {
			for _, r := range s.Radar {
				samples = append(samples, sample{r.Hits, []string{"id", r.ID}})
			}
			return samples
		}},
		{"lessons", "gauge", "Lessons by stage.", func(s Status) []sample {
			return []sample{
				{s.Lessons.Pending, []string{"stage", "pending"}},
				{s.Lessons.Active, []string{"stage", "active"}},
				{s.Lessons.Graduated, []string{"stage", "graduated"}},
				{s.Lessons.Enforced, []string{"stage", "enforced"}},
			}
		}},
		{"job_failing", "gauge", "1 if the job needs a person.", func(s Status) (samples []sample) {
			for _, j := range s.Jobs {
				samples = append(samples, sample{flag(j.Failing), []string{"name", j.Name}})
			}
			return samples
		}},
		{"problems", "gauge", "Broken parts and unreadable files.", func(s Status) []sample { return one(len(s.Problems)) }},
		{"off", "gauge", "1 if Wireback is turned off for the project.", func(s Status) []sample { return one(flag(s.Off)) }},
	}
}

// WritePrometheus prints the text format that a node exporter's text-file collector reads: each
// metric once with all its samples, and no timestamps.
func WritePrometheus(w io.Writer, projects []Status) error {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var out strings.Builder
	for _, m := range metrics() {
		fmt.Fprintf(&out, "# HELP wireback_%s %s\n# TYPE wireback_%[1]s %[3]s\n", m.name, m.help, m.kind)
		for _, s := range projects {
			for _, sample := range m.samples(s) {
				labels := append([]string{"project", s.Project}, sample.labels...)
				var pairs []string
				for i := 0; i < len(labels); i += 2 {
					pairs = append(pairs, labels[i]+`="`+escape.Replace(strings.ToValidUTF8(labels[i+1], "\uFFFD"))+`"`)
				}
				fmt.Fprintf(&out, "wireback_%s{%s} %d\n", m.name, strings.Join(pairs, ","), sample.value)
			}
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
