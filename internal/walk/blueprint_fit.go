package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
)

// FitBlueprint is BuildBlueprint that goes on after errors, so that diff can name them all and still compare inputs.
// The module is for comparing, not for writing. It is nil if the primary is refused.
func FitBlueprint(
	folder *blueprint.Folder, providers []*model.Provider, blocks []*config.Module,
) (*model.Module, hcl.Diagnostics) {
	b := newBlueprintBuilder(folder)
	b.addRequirements(providers)
	b.addParts(blocks)
	b.addCalls(func(called *blueprint.Folder) (*model.Module, error) {
		// The refusals of a called blueprint that has an interface are reported as its own.
		module, refusals := FitBlueprint(called, providers, blocks)
		if module == nil {
			return nil, refusals
		}
		return module, nil
	})
	refusals := slices.Clone(b.diags)
	b.choosePrimary()
	if b.primary == nil {
		if refusals == nil {
			return nil, b.diags
		}
		return nil, refusals
	}
	checkChildren := func() { b.checkChildren(providers, blocks) }
	for _, step := range append([]func(){checkChildren}, b.interfaceSteps()...) {
		b.diags = nil
		step()
		refusals = append(refusals, slices.DeleteFunc(b.diags, func(diag *hcl.Diagnostic) bool {
			return b.followsFrom(refusals, diag)
		})...)
	}
	return b.module, refusals
}

// followsFrom reports whether an error is at the place of an earlier one, or inside a block that was passed over.
func (b *blueprintBuilder) followsFrom(earlier hcl.Diagnostics, diag *hcl.Diagnostic) bool {
	for _, refusal := range earlier {
		if refusal.Subject == nil || diag.Subject == nil {
			continue
		}
		isInRefusedBlock := func(r *load.Resource) bool {
			return r.Syntax.LabelRanges[0] == *refusal.Subject && r.Syntax.Range().Overlaps(*diag.Subject)
		}
		if *refusal.Subject == *diag.Subject || slices.ContainsFunc(b.blueprint.Code.Resources, isInRefusedBlock) {
			return true
		}
	}
	return false
}
