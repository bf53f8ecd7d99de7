package check

import (
	"slices"

	"wireback/internal/evidence"
)

// An edit is one change to a file, planned or past, by a tool or by a script.
type edit struct {
	path     string // absolute and clean
	old, new string // as far as they are known
	unread   bool   // new is all of the file, and old is still on disk
	removed  bool
	command  int // the index of the script's command that makes it
}

// edits returns the changes that the call at hand makes.
func (in *Input) edits() []edit {
	if in.planned != nil {
		return in.planned
	}
	in.planned = []edit{}
	if in.Call.RunsShell() {
		for _, write := range in.script().Writes() {
			in.planned = append(in.planned, edit{path: in.absolute(write.Path), new: write.Text, removed: write.Removed, command: write.Command})
		}
	}
	for _, change := range in.Call.Changes() {
		e := edit{path: in.absolute(in.Call.Path()), old: change.Old, new: change.New}
		if in.Call.Tool == "Write" {
			e.old, _ = in.Result.Original()
			e.unread = in.Machine != nil
		}
		in.planned = append(in.planned, e)
	}
	return in.planned
}

// editsOf splits a past edit into its changes.
func (in *Input) editsOf(past evidence.Edit) []edit {
	bare := edit{path: in.absolute(past.Path), removed: past.Removed}
	var edits []edit
	for _, change := range past.Changes() {
		e := bare
		if e.old, e.new = change.Old, change.New; e.old == "" {
			e.old, _ = past.Original()
		}
		edits = append(edits, e)
	}
	if edits == nil {
		return []edit{bare}
	}
	return edits
}

// editsOfTurn returns the changes made since the prompt, newest first.
func (in *Input) editsOfTurn() []edit {
	if in.turnEdits == nil {
		in.turnEdits = []edit{}
		for _, past := range slices.Backward(in.turn().Edits) {
			in.turnEdits = append(in.turnEdits, in.editsOf(past)...)
		}
	}
	return in.turnEdits
}

// textBefore is the text that an edit replaces.
func (in *Input) textBefore(e edit) string {
	if !e.unread {
		return e.old
	}
	old, _ := in.Machine.Read(e.path) // if it cannot be read, all of the text is new
	return old
}
