package group

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
)

// moved gives the member at an address if it moves into the call, and else nil.
func (g *Group) moved(address string) *Member {
	if m := g.solver.members.at[address]; m != nil && m.role.isManaged() {
		return m
	}
	return nil
}

// Drops reports whether a reference stands in a member, and is not carried into the call.
func (g *Group) Drops(u *refs.Use) bool {
	return g.moved(u.OwnerAddress()) != nil && (u.IsMeta("depends_on") || !g.isRead[u.Address])
}

// CheckOrder refuses another member's depends_on for this one, unless the blueprint's own wiring keeps that order.
func (m *Member) CheckOrder(u *refs.Use) *refactor.Refusal {
	waiting := m.Group.moved(u.OwnerAddress())
	isSeen := map[*role]bool{}
	var waitsFor func(r *role) bool
	waitsFor = func(r *role) bool {
		if r == nil || isSeen[r] {
			return false
		}
		isSeen[r] = true
		return slices.ContainsFunc(r.reads.all(), func(address string) bool {
			return address == m.role.address || waitsFor(m.Group.solver.blueprint.roleAt[address])
		})
	}
	if waitsFor(waiting.role) {
		return nil
	}
	return refactor.Refuse(call.Differs, u.Expr.SrcRange,
		"%s waits for it, and would not in the blueprint; add that depends_on there", waiting.Resource.Address())
}

// CheckReader is for a data source that reads a member. With depends_on it would wait for the other members too, among
// them perhaps the policy that it writes. It can do without if it reads a value that a new resource does not have yet.
func (m *Member) CheckReader(u *refs.Use) *refactor.Refusal {
	g, dir, address := m.Group, m.Group.solver.dir, m.Resource.Address()
	isUnknownAtFirst := func(read hcl.Traversal) bool {
		path := call.FieldsAlong(m.role.resource.Fields, read)
		return len(path) > 0 && (path[0].Role == model.ReadOnly || path[0].Name == "id")
	}
	waitsAnyway := func(other *refs.Use) bool {
		return other.Address == address && !other.IsMeta("depends_on") &&
			slices.ContainsFunc(dir.FlowOf(other).Reads, isUnknownAtFirst)
	}
	if u.IsMeta("depends_on") || !slices.ContainsFunc(dir.UsesIn[u.OwnerAddress()], waitsAnyway) {
		return refactor.Refuse(call.DeferredRead, u.Expr.SrcRange, "%s would wait for all the call's resources, "+
			"or for none; let it read the resource's id, with no depends_on", u.OwnerAddress())
	}
	warning := u.OwnerAddress() + " still waits for " + address + " to be made, but no longer for an update of it"
	if !slices.Contains(g.Warnings, warning) {
		g.Warnings = append(g.Warnings, warning)
	}
	return nil
}

// Output gives the module's output for a member other than the primary, or nil.
func (m *Member) Output() *model.Output { return m.role.output }

// Key gives the member's instance key inside the module.
func (m *Member) Key() addrs.Key {
	switch {
	case m.form == entry:
		return addrs.KeyOf(cty.StringVal(m.Group.solver.keys[m]))
	case m.KeepsKeys() || m.role.repetition == nil:
		return addrs.NoKey
	}
	return addrs.Index(0)
}

// Around gives the code that goes before and after one instance of the call, to read the member from its output.
func (m *Member) Around(flow *refs.Flow, isMarkWanted bool) (before, after string) {
	output := m.role.output
	readsSecret := func(read hcl.Traversal) bool {
		path := call.FieldsAlong(m.role.resource.Fields, read)
		return path == nil || path[0].HoldsSensitive()
	}
	isWhole := flow.Whole != nil || flow.Spread != nil || flow.Typed != nil
	if m.role.plainOutput != nil && !isWhole && !slices.ContainsFunc(flow.Reads, readsSecret) {
		output = m.role.plainOutput
	}
	after = "." + output.Name
	if output.Sensitive && !isMarkWanted {
		before, after = "nonsensitive(", after+")"
	}
	if m.role.resource.Instances == model.AtMostOne {
		return before, after
	}
	return before, after + m.Key().String()
}

// ReadInstances rewrites a reference to a member that keeps its keys. The output stands for all its instances.
func (m *Member) ReadInstances(u *refs.Use, address hcl.Range, output string) edit.Edit {
	if m.role.resource.Instances != model.AtMostOne {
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
