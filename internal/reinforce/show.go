package reinforce

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"wireback/internal/episodic"
	"wireback/internal/learn"
	"wireback/internal/memory"
	"wireback/internal/queue"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

const (
	// shownEntries keeps a first run over a long history to a screen or two.
	shownEntries = 10
	quoteWidth   = 100
	pathWidth    = 400
	dayFormat    = "2 Jan 2006"
)

func eventless(r learn.Report) bool { return len(r.Outcomes)+len(r.Hits)+len(r.Cleared) == 0 }

// show prints a report. One in which nothing happened is printed only if always is set.
func (c command) show(project *workspace.Project, report learn.Report, always bool) error {
	for _, problem := range report.Problems {
		if _, err := fmt.Fprintln(c.stderr, "reinforce: warning:", problem); err != nil {
			return err
		}
	}
	if c.json {
		encoder := json.NewEncoder(c.stdout)
		encoder.SetEscapeHTML(false)
		for _, o := range report.Outcomes {
			if err := encoder.Encode(o); err != nil {
				return err
			}
		}
		return nil
	}
	if eventless(report) && !always {
		return nil
	}
	p := page{project: project, report: report}
	if c.insights == nil {
		p.heading()
	}
	p.lessons()
	p.queue()
	p.radar()
	p.footing(c.dryRun)
	if c.all {
		p.WriteString("\n")
	}
	_, err := fmt.Fprint(c.stdout, strings.TrimLeft(p.String(), "\n"))
	return err
}

// A page is a report in words, laid out like a diff.
type page struct {
	strings.Builder
	project *workspace.Project
	report  learn.Report
}

func (p *page) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) path(file string) string { return text.Line(p.project.Tilde(file), pathWidth) }

func (p *page) heading() {
	r := p.report
	if r.Transcripts == 0 {
		p.linef("%s: nothing new in the transcripts.", p.path(p.project.Root))
		return
	}
	p.linef("%s: %s in %s of %s.", p.path(p.project.Root),
		text.Count(len(r.Outcomes), "signal"), text.Count(r.Prompts, "prompt"), text.Count(r.Transcripts, "transcript"))
}

func (p *page) lessons() {
	var files []string
	for _, o := range p.report.Outcomes {
		if o.Action == learn.Reinforce && !slices.Contains(files, o.File) {
			files = append(files, o.File)
		}
	}
	for _, file := range files {
		p.linef("\n%s", p.path(file))
		for _, o := range p.report.Outcomes {
			if o.Action != learn.Reinforce || o.File != file {
				continue
			}
			p.linef("@ %s, %s: “%s”", o.Signal, o.At.Local().Format(dayFormat), text.Cap(o.Text, quoteWidth))
			p.WriteString(memory.Change{Edits: o.Edits}.Diff())
			if len(o.Edits) == 0 {
				p.linef("  no change: %s", o.Reason)
			}
			if o.Graduated {
				p.linef("  graduates: the agent is shown it at the start of every session")
			}
		}
	}
}

func (p *page) queue() {
	var due, oneOffs []*queue.Entry
	reasons := map[*queue.Entry]string{}
	for _, o := range p.report.Outcomes {
		switch e := o.Entry; {
		case e == nil && o.Signal == learn.Insight && o.Action != learn.Reinforce:
			p.linef("\n“%s”: %s", text.Cap(o.Text, quoteWidth), o.Reason)
		case e == nil:
		case reasons[e] != "":
			reasons[e] = p.why(o)
		case e.Due():
			due, reasons[e] = append(due, e), p.why(o)
		default:
			oneOffs, reasons[e] = append(oneOffs, e), p.why(o)
		}
	}
	queue.Sort(due)
	p.entries("Queue, for `wireback review`", due, reasons, shownEntries)
	if len(due)+len(oneOffs) <= shownEntries {
		p.entries("Queue, unseen unless said again within 30 days", oneOffs, reasons, shownEntries)
	} else if len(oneOffs) > 0 {
		p.linef("\nUnseen unless said again within 30 days: %s.", text.Count(len(oneOffs), "one-off"))
	}
}

func (p *page) entries(title string, entries []*queue.Entry, reasons map[*queue.Entry]string, limit int) {
	if len(entries) > 0 {
		p.linef("\n%s", title)
	}
	for _, e := range entries[:min(len(entries), limit)] {
		p.linef("+ %s  %s\n          %s", e.ID, text.Cap(e.Text, quoteWidth), reasons[e])
	}
	if len(entries) > limit {
		p.linef("  and %d more", len(entries)-limit)
	}
}

func (p *page) why(o learn.Outcome) string {
	why := string(o.Signal)
	if sessions := o.Entry.Sessions(); sessions > 1 {
		why += fmt.Sprintf(", said in %d sessions", sessions)
	}
	if o.Action == learn.Review && o.Entry.Written == nil {
		return fmt.Sprintf("%s; compare %s: %s", why, p.path(o.File), o.Reason)
	}
	return why + "; " + o.Reason
}

func (p *page) radar() {
	var firsts []episodic.Hit
	counts := map[string]int{}
	for _, h := range p.report.Hits {
		if counts[h.ID]++; counts[h.ID] == 1 {
			firsts = append(firsts, h)
		}
	}
	if len(firsts)+len(p.report.Cleared) > 0 {
		p.linef("\nHits, for the radar")
	}
	slices.SortStableFunc(firsts, func(a, b episodic.Hit) int { return counts[b.ID] - counts[a.ID] })
	for _, h := range firsts {
		p.linef("+ %s ×%d · %s", text.Line(h.ID, quoteWidth), counts[h.ID], text.Line(h.Gloss, quoteWidth))
	}
	for _, id := range p.report.Cleared {
		p.linef("- %s · it has worked since", text.Line(id, quoteWidth))
	}
}

func (p *page) footing(dryRun bool) {
	switch {
	case eventless(p.report):
	case dryRun:
		p.linef("\nDry run: nothing was written.")
	case slices.ContainsFunc(p.report.Outcomes, func(o learn.Outcome) bool { return len(o.Edits) > 0 }):
		p.linef("\n`wireback undo` takes back the last change to a lesson.")
	}
}
