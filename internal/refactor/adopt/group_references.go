package adopt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// checkOrder refuses a depends_on between two members that the blueprint's own wiring does not keep.
func (g *group) checkOrder(awaited *member, u *refs.Use) *Refusal {
	waiting := g.memberAt(u.OwnerAddress())
	reached := []*role{waiting.role}
	for i := 0; i < len(reached); i++ { //nolint:intrange // The list grows in the loop.
		for _, address := range reached[i].reads.all() {
			if r := g.roleAt[address]; r != nil && !slices.Contains(reached, r) {
				reached = append(reached, r)
			}
		}
	}
	if slices.Contains(reached[1:], awaited.role) {
		return nil
	}
	return refuse(Differs, u.Expr.SrcRange, "%s waits for it, and would not in the blueprint; add that depends_on there", waiting.Address())
}

// checkReader is for a data source that reads a member. depends_on would make it wait for the other members
// too, among them the policy that it writes. It needs none if it reads a value that a new resource does not have yet.
func (g *group) checkReader(m *member, u *refs.Use) *Refusal {
	for _, other := range g.UsesIn[u.OwnerAddress()] {
		if other.Address != m.Address() || u.IsMeta("depends_on") || other.IsMeta("depends_on") {
			continue
		}
		for _, read := range g.FlowOf(other).Reads {
			if path := fieldsAlong(m.role.Fields, read); len(path) > 0 && (path[0].Role == model.ReadOnly || path[0].Name == "id") {
				warning := u.OwnerAddress() + " still waits for " + m.Address() + " to be made, but no longer for an update of it"
				if !slices.Contains(g.warnings, warning) {
					g.warnings = append(g.warnings, warning)
				}
				return nil
			}
		}
	}
	return refuse(DeferredRead, u.Expr.SrcRange, "%s would wait for all the call's resources, or for none; let it read the resource's id, with no depends_on", u.OwnerAddress())
}

// checkOutput refuses a reference that needs an output which the blueprint's module lacks.
func (m *member) checkOutput(u *refs.Use) *Refusal {
	if m.viaThis[u] && m.role.output == nil && m.module.AllOutputs == "" {
		return refuse(NoOutput, u.Expr.SrcRange, "it is read, and the blueprint's module has no output for it")
	}
	return nil
}

// key gives the member's instance key in the module, with its brackets, or "".
func (m *member) key() string {
	switch key, _ := m.group.keyOf(m); {
	case m.form == mapEntry:
		return "[" + tfexpr.Quote(key) + "]"
	case m.keepsKeys() || m.role.Instances == model.One:
		return ""
	}
	return "[0]"
}

// around gives what goes before and after one instance of the call, to read the member's output.
func (m *member) around(isMarkWanted bool) (before, after string) {
	if after = "." + m.role.output.Name; m.role.output.Sensitive && !isMarkWanted {
		before, after = "nonsensitive(", after+")"
	}
	if m.role.Instances == model.AtMostOne {
		return before, after
	}
	return before, after + m.key()
}

// respellInstances is for a member that keeps its keys, whose output stands for all its instances.
func (m *member) respellInstances(u *refs.Use, address hcl.Range, output string) edit.Edit {
	if m.role.Instances != model.AtMostOne {
		return edit.Replace(address, output)
	}
	// The output is null where the resource had no instance, so reading an attribute of it fails as well.
	if rest := u.Expr.Traversal[u.Steps:]; len(rest) > 1 {
		if index, isIndex := rest[0].(hcl.TraverseIndex); isIndex && index.Key.RawEquals(cty.Zero) {
			return edit.Replace(hcl.RangeBetween(address, index.SrcRange), output)
		}
	}
	return edit.Replace(address, "("+output+"[*])")
}
