package report

import (
	"strings"

	"tfmodgen/internal/refactor/prove"
)

// proofReport is the JSON form of what Terraform said of a rewrite.
type proofReport struct {
	Method    prove.Method `json:"method"`
	Unchecked []string     `json:"unchecked"`
	Remaining []string     `json:"remaining"`
	Allowed   []string     `json:"allowed"`
}

// newProofReport takes nil if nothing was written.
func newProofReport(outcome *prove.Outcome) proofReport {
	if outcome == nil {
		return proofReport{Method: prove.None}
	}
	return proofReport{outcome.Method, outcome.Unchecked, outcome.Remaining, outcome.Allowed}
}

// sayProof closes the report of a run that has written files, or has failed to prove them.
func (p Printer) sayProof(proof proofReport) {
	list := func(heading string, differences []string) {
		p.Say("%s\n  %s", heading, strings.Join(differences, "\n  "))
	}
	const next = "Next, run terraform init and terraform plan"
	switch {
	case len(proof.Remaining) > 0:
		list("Nothing was changed, because two plans differ even with everything put back:", proof.Remaining)
	case len(proof.Allowed) > 0:
		list("The plans before and after differ only in these allowed changes:", proof.Allowed)
	case proof.Method == prove.Plan:
		p.Say("Proved: the plans before and after differ only in moves.")
	case proof.Method == prove.Validate:
		p.Say("The code is valid, but no plan was run. %s, or use --prove.", next)
	default:
		p.Say("Not validated, and no plan was run: %s. %s.", strings.Join(proof.Unchecked, "; "), next)
	}
}
