package check

import (
	"slices"
	"strings"

	"wireback/internal/claim"
	"wireback/internal/evidence"
)

// Claims returns the statements of success in the reply.
func (in *Input) Claims() []claim.Claim {
	if in.claimed == nil {
		in.claimed = append([]claim.Claim{}, claim.Find(in.Reply)...)
	}
	return in.claimed
}

func unverifiedClaim(in *Input) (*Finding, error) {
	unsupported := in.session(in.Past).Judge(in.Claims())
	if len(unsupported) == 0 {
		return nil, nil
	}
	var advice []string
	for i, f := range unsupported {
		if i > 0 && f.Quote != unsupported[i-1].Quote {
			advice = append(advice, "Also "+sentence(f.Line()))
		} else if i > 0 && f.Shows != unsupported[i-1].Shows {
			advice = append(advice, "Also, "+sentence(f.Shows))
		}
		if f.Output != "" {
			advice = append(advice, "It printed: "+sentence(f.Output))
		}
		if next := remedy(f); !slices.Contains(advice, next) {
			advice = append(advice, next)
		}
	}
	advice = append(advice, "Or take the claim back. "+answerAgain)
	return &Finding{Quote: unsupported[0].Quote, Evidence: unsupported[0].Shows, Advice: strings.Join(advice, " ")}, nil
}

func remedy(f evidence.Finding) string {
	command := "the project's command for " + f.Kind.String()
	if f.Command != "" {
		command = "`" + f.Command + "`"
	}
	switch {
	case f.Fault == evidence.Pending:
		return "Wait for it to finish, and read the result."
	case f.Kind&claim.Checks == 0:
		// The agent must not take this as leave to commit or push.
		return "If the user asked for it, run " + command + " and read the result."
	case f.Fault == evidence.Failed:
		return "Fix that and run " + command + " again."
	}
	return "Run " + command + " with no pipe after it, and read the result."
}
