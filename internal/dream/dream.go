// Package dream has a model read what the cues could not. It is the one part of
// Wireback that sends anything off the machine.
//
// A run has six stages, each in the file of its name and each journalled:
//
//	capture   new turns join the batch as masked excerpts
//	extract   the model is asked about the batch
//	propose   its answers become findings, and unused skills join them
//	review    a finding that the transcripts do not bear out is refused
//	apply     the rest are counted, queued or proposed
//	feedback  what was answered leaves the batch
//
// The model's answer is untrusted, and only review lets it through. The batch
// shrinks last and every effect is keyed by its turn, so a run can fail or be
// killed anywhere and the next one does the work again, once.
package dream

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"wireback/internal/journal"
	"wireback/internal/model"
	"wireback/internal/safefile"
	"wireback/internal/text"
	"wireback/internal/workspace"
)

// Part is the name of the journal's records and of the job.
const Part = "dream"

const day = 24 * time.Hour

// Options change one run. The zero value is the usual way.
type Options struct {
	// DryRun stops short of the first call, and writes nothing.
	DryRun bool
	// Since takes in the turns from then on, in place of the sessions since the first run.
	Since time.Time
	// Now and Ask replace the clock and the client.
	Now time.Time
	Ask func(context.Context, model.Request) (model.Reply, error)
}

// A run carries the work from stage to stage.
type run struct {
	Options
	project  *workspace.Project
	settings Settings
	report   *Report

	state    state
	known    *knowledge
	parcels  []*parcel // what there is to send
	answered []*parcel
	findings []*finding
	// unanswered is why some calls failed, if others did not.
	unanswered error
}

// Run dreams about one project. The report is usable beside an error.
func Run(ctx context.Context, project *workspace.Project, options Options) (*Report, error) {
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	if options.Ask == nil {
		options.Ask = model.Client{Env: project.Env, Environ: os.Environ()}.Ask
	}
	r := &run{Options: options, project: project, report: &Report{Time: options.Now, Status: Idle}}
	var err error
	if r.settings, err = ReadSettings(project); err != nil {
		return r.report.failed(err), err
	}
	r.report.Model = r.settings.Model
	if options.DryRun {
		return r.preview()
	}
	if err := project.Prepare(); err != nil {
		return r.report.failed(err), err
	}
	unlock, err := safefile.Lock(project.Path(Part, "lock"))
	if err != nil {
		return r.report.failed(err), err
	}
	defer unlock()

	if err = errors.Join(r.stages(ctx), r.unanswered); err != nil {
		r.report.failed(err)
	} else if len(r.answered) > 0 {
		r.report.Status = Completed
	}
	r.report.OK, r.report.Waiting = err == nil, len(r.state.Batch)
	return r.report, errors.Join(err, r.report.save(project))
}

func (r *run) stages(ctx context.Context) error {
	for _, stage := range []struct {
		name string
		work func(*journal.Record) error
	}{
		{"capture", r.capture},
		{"extract", func(record *journal.Record) error { return r.extract(ctx, record) }},
		{"propose", r.propose},
		{"review", r.review},
		{"apply", r.apply},
		{"feedback", r.feedback},
	} {
		runs := journal.Journal(r.project.Journal())
		record, err := runs.Start(journal.Record{Time: time.Now(), Part: Part, Event: stage.name})
		if err != nil {
			return err
		}
		failure := stage.work(&record)
		if failure == nil && record.In == 0 {
			record.Reason = string(Idle)
		}
		r.report.Stages = append(r.report.Stages, Stage{Name: stage.name, In: record.In, Out: record.Out, Failed: failure != nil})
		if err := runs.Finish(record, failure); err != nil {
			return errors.Join(failure, err)
		}
		if failure != nil && stage.name == "extract" && len(r.answered) > 0 {
			r.unanswered = failure // What has been paid for is still used.
		} else if failure != nil {
			return fmt.Errorf("%s: %w", stage.name, failure)
		}
	}
	return nil
}

func (r *run) preview() (*Report, error) {
	var record journal.Record
	if err := r.capture(&record); err != nil {
		return r.report.failed(err), err
	}
	r.report.OK, r.report.Waiting = true, len(r.state.Batch)
	r.report.Stages = []Stage{{Name: "capture", In: record.In, Out: record.Out}}
	for _, p := range r.parcels {
		r.report.Status = Preview
		r.report.Requests = append(r.report.Requests, Request{System: instructions, Prompt: p.prompt})
	}
	return r.report, nil
}

// note reports something that had to be passed over.
func (r *run) note(err error) {
	if err != nil {
		r.report.Problems = append(r.report.Problems, text.Line(err.Error(), 400))
	}
}
