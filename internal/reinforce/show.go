package reinforce

import (
	"encoding/json"
	"fmt"
	"path/filepath"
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

// A result is the report of one project.
type result struct {
	project *workspace.Project
	report  learn.Report
}

func (c command) show(results ...result) error {
	var total learn.Report
	for _, r := range results {
		for _, problem := range r.report.Problems {
			if _, err := fmt.Fprintln(c.stderr, "reinforce: warning:", problem); err != nil {
				return err
			}
		}
		total.Transcripts, total.Prompts = total.Transcripts+r.report.Transcripts, total.Prompts+r.report.Prompts
		total.Outcomes, total.Hits = append(total.Outcomes, r.report.Outcomes...), append(total.Hits, r.report.Hits...)
	}
	if c.json {
		encoder := json.NewEncoder(c.stdout)
		encoder.SetEscapeHTML(false)
		for _, o := range total.Outcomes {
			if err := encoder.Encode(o); err != nil {
				return err
			}
		}
		return nil
	}

	var out string
	if c.insights == nil {
		out = heading(total)
	}
	for _, r := range results {
		p := page{result: r, brief: c.all, dryRun: c.dryRun}
		p.lessons()
		p.queue()
		p.radar()
		if c.all && p.Len() > 0 {
			out += "\n== " + p.path(r.project.Root)
		}
		out += p.String()
	}
	_, err := fmt.Fprint(c.stdout, strings.TrimLeft(out+footing(total, c.dryRun), "\n"))
	return err
}

func heading(r learn.Report) string {
	if r.Transcripts == 0 {
		return "Nothing new in the transcripts.\n"
	}
	return fmt.Sprintf("Read %s in %s, and found %s.\n",
		text.Count(r.Prompts, "new prompt"), text.Count(r.Transcripts, "transcript"), text.Count(len(r.Outcomes), "signal"))
}

func footing(r learn.Report, dryRun bool) string {
	switch {
	case dryRun && len(r.Outcomes)+len(r.Hits) > 0:
		return "\nDry run: nothing was written.\n"
	case r.Counts()["reinforced"] > 0:
		return "\n`wireback undo` takes back the last change to a lesson.\n"
	}
	return ""
}

// A page is a report in words, laid out like a diff.
type page struct {
	strings.Builder
	result
	// brief leaves out the one-offs.
	brief, dryRun bool
}

func (p *page) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) path(file string) string { return text.Line(p.project.Tilde(file), pathWidth) }

func (p *page) lessons() {
	var files []string
	byFile := map[string][]learn.Outcome{}
	for _, o := range p.report.Outcomes {
		if o.Action != learn.Reinforce {
			continue
		}
		if byFile[o.File] == nil {
			files = append(files, o.File)
		}
		byFile[o.File] = append(byFile[o.File], o)
	}
	for _, file := range files {
		p.linef("\n%s", p.path(file))
		outcomes := byFile[file]
		for _, o := range outcomes[:min(len(outcomes), shownEntries)] {
			p.observation(o)
		}
		if len(outcomes) > shownEntries {
			rest := (&learn.Report{Outcomes: outcomes[shownEntries:]}).Counts()
			p.linef("@ and %d more, which add %s", rest["signals"], text.Count(rest["reinforced"], "observation"))
			p.graduation(rest["graduated"] > 0)
		}
	}
}

func (p *page) observation(o learn.Outcome) {
	p.linef("@ %s, %s: “%s”", o.Signal, o.At.Local().Format(dayFormat), text.Cap(o.Text, quoteWidth))
	p.WriteString(memory.Change{Edits: o.Edits}.Diff())
	if len(o.Edits) == 0 {
		p.linef("  no change: %s", o.Reason)
	}
	p.graduation(o.Graduated)
}

func (p *page) graduation(graduates bool) {
	if graduates {
		p.linef("  graduates: the agent is shown it at the start of every session")
	}
}

func (p *page) queue() {
	var due, oneOffs []*queue.Entry
	latest := map[*queue.Entry]*learn.Outcome{}
	for i, o := range p.report.Outcomes {
		switch e := o.Entry; {
		case e == nil && o.Signal == learn.Insight && o.Action != learn.Reinforce:
			p.linef("\n“%s”: %s", text.Cap(o.Text, quoteWidth), o.Reason)
		case e == nil:
		case latest[e] != nil:
		case e.Due():
			due = append(due, e)
		default:
			oneOffs = append(oneOffs, e)
		}
		latest[o.Entry] = &p.report.Outcomes[i]
	}
	queue.Sort(due)
	p.entries("Queue, for `wireback review`", due, latest)
	switch {
	case p.brief:
	case len(oneOffs) > shownEntries && !p.dryRun:
		p.linef("\n%d things were said once, and expire unseen unless they are said again.", len(oneOffs))
	default:
		queue.Sort(oneOffs)
		p.entries("One-offs, which expire unseen unless they are said again", oneOffs, latest)
	}
}

func (p *page) entries(title string, entries []*queue.Entry, latest map[*queue.Entry]*learn.Outcome) {
	if len(entries) > 0 {
		p.linef("\n%s", title)
	}
	for _, e := range entries[:min(len(entries), shownEntries)] {
		p.linef("+ %s  %s\n          %s", e.ID, text.Cap(e.Text, quoteWidth), p.why(*latest[e]))
	}
	if len(entries) > shownEntries {
		p.linef("  and %d more", len(entries)-shownEntries)
	}
}

func (p *page) why(o learn.Outcome) string {
	why := string(o.Signal)
	if sessions := o.Entry.Sessions(); sessions > 1 {
		why += fmt.Sprintf(", said in %d sessions", sessions)
	}
	if o.Action == learn.Review && o.Entry.Written == nil {
		return fmt.Sprintf("%s; compare %s: %s", why, text.Line(filepath.Base(o.File), pathWidth), o.Reason)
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
