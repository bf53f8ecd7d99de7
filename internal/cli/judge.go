package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"wireback/internal/secrets"
	"wireback/internal/wellformed"
	"wireback/internal/wellformed/yamlsyntax"
)

// judgeCommand answers for stop-review the questions whose libraries would slow
// down every tool call if they were linked into it.
func judgeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "judge secrets|yaml",
		Short:  "Answer a question of stop-review, in JSON",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			switch args[0] {
			case "secrets":
				return answerJSON(a, secrets.Scan)
			case "yaml":
				return answerJSON(a, func(content string) (*wellformed.Fault, error) { return yamlsyntax.Parse(content), nil })
			}
			return fmt.Errorf("cannot judge %q; stop-review may be from another release, so install again", args[0])
		},
	}
}

func answerJSON[Question, Answer any](a *app, judge func(Question) (Answer, error)) error {
	var question Question
	if err := json.NewDecoder(a.stdin).Decode(&question); err != nil {
		return fmt.Errorf("reading the question: %w", err)
	}
	answer, err := judge(question)
	if err != nil {
		return err
	}
	return a.printJSON(answer)
}
