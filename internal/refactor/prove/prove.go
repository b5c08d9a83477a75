// Package prove asks Terraform whether a rewrite of users' files makes a difference, and finds the parts that do.
package prove

import (
	"context"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfcli"
)

// Method is how a rewrite is checked. Its values are part of the JSON reports.
type Method string

// The methods.
const (
	None     Method = "none"
	Validate Method = "validate"
	Plan     Method = "plan"
)

// Part is a piece of the rewrite that can be put back by itself.
type Part struct {
	// Place is where it is declared. Its file is the same before and after.
	Place hcl.Range
	// Blocks holds the addresses of its blocks in that file's module, before and after: aws_vpc.main and module.main.
	// The first one names the part in messages.
	Blocks []addrs.Address
	// Unit is set, in place of Blocks, if the part is all of a Terragrunt unit. It is the unit's folder.
	Unit string
	// MayChange lets it create, update and forget, and never destroy or replace.
	MayChange bool
	// MustBeApplied puts it back if the first plan changes one of its objects. It is for a part whose first plan rests
	// on a guess of what its code was written for: such a change may show that the guess is wrong.
	MustBeApplied bool
	// MayImport lets it import objects that the first plan lacks. Without MayChange they must need no update.
	// It may also forget an object that it imports again under another type.
	MayImport bool
}

// Job is a rewrite that has not been written yet.
type Job struct {
	CLI    tfcli.CLI
	Roots  []string
	Method Method // Plan or Validate
	// Initialised says that the roots are known to be.
	Initialised bool
	Parts       []Part
	// Write makes the files hold the rewrite of all the parts but those in leave, which is by index, and reports whether
	// that is their original text. The last call leaves exactly the parts that are put back, each with the reason.
	// locks holds the new lock files that go with that text.
	Write  func(ctx context.Context, leave map[int]string, locks []edit.Change) (isOriginal bool, err error)
	Status func(string)
	// Retry and EmptyPlanPasses are those of refactor.Rewrite.
	Retry           func(failures []tfcli.Diagnostic) bool
	EmptyPlanPasses bool
}

// Outcome says what was checked, and what was found.
type Outcome struct {
	// Method is None unless every root was checked.
	Method Method `json:"method"`
	// Unchecked says why a root was not validated.
	Unchecked []string `json:"unchecked"`
	// Remaining holds the differences that the plans show with no part rewritten. Then none is.
	Remaining []string `json:"remaining"`
	// Allowed holds the differences that the parts with MayChange make.
	Allowed []string `json:"allowed"`
	// Imports counts the objects that the parts with MayImport import.
	Imports int `json:"imports"`
	// NoInstance names the parts of which no plan has an instance.
	NoInstance []addrs.Address `json:"no_instance"`
	// NotPlanned names the workspaces and callers that the rewrite affects too.
	NotPlanned []string `json:"not_planned"`
}

// HasRemaining is false for nil, which stands for no check.
func (o *Outcome) HasRemaining() bool { return o != nil && len(o.Remaining) > 0 }
