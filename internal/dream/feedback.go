package dream

import (
	"slices"

	"wireback/internal/episodic"
	"wireback/internal/journal"
)

// feedback takes in the turns and questions that were answered, and gives out those that it closed.
func (r *run) feedback(record *journal.Record) error {
	if len(r.answered) == 0 {
		return nil
	}
	r.reportFindings()
	var done []*turn
	for _, p := range r.answered {
		done = append(done, p.turns...)
		record.In += len(p.turns) + len(p.questions)
		for _, q := range p.questions {
			r.markSeen(q.key())
		}
	}
	batch := r.state.Batch
	r.report.Sessions = r.scores(done)
	r.dropFromBatch(done)
	if err := r.saveState(); err != nil {
		r.state.Batch = batch
		return err
	}
	record.Out = record.In
	return nil
}

func (r *run) dropFromBatch(turns []*turn) {
	r.state.Batch = slices.DeleteFunc(slices.Clone(r.state.Batch), func(t *turn) bool { return slices.Contains(turns, t) })
}

func (r *run) reportFindings() {
	for _, f := range r.findings {
		r.report.Findings = append(r.report.Findings, f.Outcome)
	}
}

func (r *run) scores(turns []*turn) []Score {
	var scores []Score
	scoreOf := func(t *turn) *Score {
		tag := episodic.SessionTag(t.Session)
		i := slices.IndexFunc(scores, func(s Score) bool { return s.Session == tag })
		if i < 0 {
			i, scores = len(scores), append(scores, Score{Session: tag, Broken: []string{}})
		}
		return &scores[i]
	}
	for _, t := range turns {
		scoreOf(t).Turns++
	}
	for _, f := range r.findings {
		if f.turn == nil || f.lesson == nil || f.Result == Refused || f.Kind == Correction && !f.objects {
			continue
		}
		if score := scoreOf(f.turn); !slices.Contains(score.Broken, f.lesson.name()) {
			score.Broken = append(score.Broken, f.lesson.name())
		}
	}
	return scores
}
