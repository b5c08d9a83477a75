package group

import (
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/partial"
)

// A blueprint's call of another is a role that nothing plays. The solver switches it off if it can.

// addsResources reports whether a role that nothing plays would make a resource.
func (s *solver) addsResources(r *role) bool {
	if r.called == nil || s.makesNone(r) {
		return r.isManaged() && !s.makesNone(r)
	}
	inner := newSolver(s.options, r.called, newRoster())
	inner.argument = func(v *model.Variable) partial.Term { return s.argumentFor(r, v) }
	return len(r.called.module.Blueprint.Code.Calls) > len(r.called.module.Blueprint.Calls) ||
		slices.ContainsFunc(r.called.roles, inner.addsResources)
}

// argumentFor gives the value of a called blueprint's variable, where the new call passes nothing on to it.
func (s *solver) argumentFor(r *role, v *model.Variable) partial.Term {
	field := model.Find(r.resource.Fields, v.Name)
	switch {
	case field == nil || v.IsCompanion || field.Binding.Expressions != nil || r.isKeyed():
		return unmatchable
	case field.Binding.Written != nil:
		return partial.OrDefault(s.eval(nil, field.Binding.Written.Code, nil), partial.Constant(v.Default))
	case len(field.Binding.From) == 1 && s.argument == nil:
		return s.inputTerm(s.members.primary(), field.Binding.From[0])
	case field.Binding.From != nil || r.resource.Inputs.HasDefault() && r.resource.Inputs.Value.LengthInt() > 0:
		return unmatchable
	}
	return notPassed(field)
}

// checkCalled refuses a call that would make a second resource beside one of the user's that is wired to the group.
func (g *Group) checkCalled(r *role, wired []*block) *refactor.Refusal {
	for _, b := range wired {
		if g.solver.members.at[b.address] == nil && slices.ContainsFunc(r.called.roles, b.canPlay) {
			return refactor.Refuse(call.Differs, b.resource.DefRange, "the blueprint's %s would make a second %s beside %s, "+
				"and adopt moves nothing into a blueprint's own calls; give that call a count that an input can turn off",
				r.address, b.resource.Type, b.address)
		}
	}
	return nil
}

// wiredTo lists the resources that read a member, or that one reads.
func (s *search) wiredTo(g *Group) (blocks []*block) {
	for _, m := range g.Resources {
		member := s.blocks[m.Resource.Address()]
		blocks = append(blocks, s.readers[member.address]...)
		for _, address := range member.reads.all() {
			blocks = append(blocks, s.blocks[address])
		}
	}
	return slices.DeleteFunc(blocks, func(b *block) bool { return b == nil || b.resource.Kind != "resource" })
}
