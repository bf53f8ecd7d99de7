package transcript

// IsBulk reports, without decoding it, whether the result is too long to be a refusal or a
// shell's complaint.
func (r Result) IsBulk() bool { return len(r.block) > 16<<10 }
