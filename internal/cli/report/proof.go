package report

import (
	"strings"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/refactor/prove"
)

// sayProof closes the report of a run that has written files, or has failed to prove them.
func (p Printer) sayProof(proof prove.Outcome) {
	list := func(heading string, differences []string) {
		p.Say("%s\n  %s", heading, strings.Join(differences, "\n  "))
	}
	const next = "Next, run terraform init and terraform plan."
	var last string
	switch {
	case len(proof.Remaining) > 0:
		list("Nothing was changed, because two plans differ even with everything put back:", proof.Remaining)
		return
	case len(proof.Allowed) > 0:
		list("The plans before and after differ only in these allowed changes:", proof.Allowed)
		last = "None of them destroys or replaces anything."
	case proof.Imports > 0:
		last = "Proved: the plans before and after differ only in moves and " + english.Count(proof.Imports, "import") + "."
	case proof.Method == prove.Plan:
		last = "Proved: the plans before and after differ only in moves."
	case proof.Method == prove.Validate:
		last = "The code is valid, but no plan was run. " + next
	case len(proof.Unchecked) > 0:
		last = "Not validated, and no plan was run: " + strings.Join(proof.Unchecked, "; ") + ". " + next
	default:
		last = "No plan was run."
	}
	if len(proof.NotPlanned) > 0 {
		last += " Not planned: " + strings.Join(proof.NotPlanned, ", ") + "."
	}
	p.Say("%s", last)
}
