package group

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/tfexpr"
)

// Group is resources that become one call of a blueprint.
type Group struct {
	// Module is the blueprint's.
	Module *model.Module
	// Resources holds the members that move, the primary first. A data source stays, since others may read it.
	Resources []*Member
	// Differences lists what the plan would show beside the moves.
	Differences []call.Difference
	Warnings    []string

	solver *solver
	// missing holds the roles that nothing plays, and that the call would make.
	missing []*role
	// call is the block that the group would become, with no reference rewritten yet.
	call *hclsyntax.Block
	// reads holds what the call's arguments refer to, and isRead the same as a set.
	reads  reads
	isRead map[string]bool
}

func newGroup(options *Options, b *Blueprint, members []*Member) *Group {
	s := newSolver(options, b, newRoster(members...))
	g := &Group{Module: b.module, solver: s}
	for _, m := range members {
		m.Group = g
		if m.role.isManaged() {
			g.Resources = append(g.Resources, m)
		}
	}
	absent := slices.DeleteFunc(slices.Clone(b.roles), func(r *role) bool { return len(s.members.playing[r]) > 0 })
	s.solve(absent)
	g.missing = slices.DeleteFunc(absent, func(r *role) bool { return !s.addsResources(r) })
	return g
}

func (g *Group) place() hcl.Range { return g.Resources[0].Resource.DefRange }

// HoldsMore reports whether waiting for the call is more than waiting for one resource of the user's.
func (g *Group) HoldsMore() bool { return len(g.Resources) > 1 || len(g.missing) > 0 }

// judgeMembers says why members cannot be in the group. It lets the primary's differences pass, since dropping another
// member can end them.
func (g *Group) judgeMembers() map[*Member]*refactor.Refusal {
	s, refusals := g.solver, map[*Member]*refactor.Refusal{}
	note := func(m *Member, refusal *refactor.Refusal) {
		if refusal != nil {
			refusals[m] = refusal
		}
	}
	for i, m := range s.members.all {
		differences, refusal := s.compare(m)
		refusal = cmp.Or(m.refusal, refusal)
		isAllowed := i == 0 || s.options.AllowChanges && m.role.isManaged()
		if refusal == nil && len(differences) > 0 && !isAllowed {
			refusal = refusalFor(differences)
		}
		note(m, refusal)
		g.Differences = append(g.Differences, differences...)
	}
	for _, r := range s.blueprint.roles {
		s.checkEntries(r, refusals)
	}
	if len(refusals) > 0 {
		return refusals
	}
	g.readCall()
	for _, m := range g.Resources {
		note(m, cmp.Or(s.checkSharedObject(m), s.options.CheckReferences(m)))
	}
	return refusals
}

func (g *Group) readCall() {
	g.call, g.isRead = &hclsyntax.Block{Body: &hclsyntax.Body{}}, map[string]bool{}
	if file, _ := tfexpr.ParseConfig([]byte(g.Write("call", "source", nil)+"\n"), ""); file != nil {
		if blocks := file.Body.(*hclsyntax.Body).Blocks; len(blocks) > 0 {
			g.call = blocks[0]
		}
	}
	g.reads = readsOf(g.call, nil)
	for _, address := range g.reads.all() {
		g.isRead[address] = true
	}
}

// checkSharedObject refuses a member whose inputs differ between its instances, where the call has one object for all.
func (s *solver) checkSharedObject(m *Member) *refactor.Refusal {
	if m.form != conditional && m.form != repeated {
		return nil
	}
	code := parsedCode(s.allInputs(m))
	isOfInstance := func(r hcl.Traversal) bool { return r.RootName() == "each" || r.RootName() == "count" }
	if code.Expr == nil || slices.ContainsFunc(code.Expr.Variables(), isOfInstance) {
		return refactor.Refuse(call.Differs, m.Resource.DefRange,
			"its arguments differ between its instances, and the blueprint takes one object for all")
	}
	return nil
}

// judgeWhole looks at what is left once every member fits. dropped says why roles lost a member.
func (g *Group) judgeWhole(dropped map[*role]*refactor.Refusal, wired []*block) *refactor.Refusal {
	differ := func(detail string) {
		d := call.Difference{Address: g.Resources[0].Resource.Address(), Place: g.place(), Detail: detail}
		g.Differences = append(g.Differences, d)
	}
	// The blueprint must not make a resource beside the one that stays, or two would manage one thing.
	var misfit *refactor.Refusal
	for _, r := range g.missing {
		misfit = cmp.Or(misfit, dropped[r])
		switch {
		case dropped[r] != nil:
			differ(dropped[r].Detail)
		case r.called == nil:
			differ("it has no " + r.resource.Type + ", which the blueprint would add")
		default:
			if refusal := g.checkCalled(r, wired); refusal != nil {
				return refusal
			}
			differ("the blueprint would add what its " + r.address + " makes")
		}
	}
	for _, inner := range g.Module.Blueprint.Code.Calls {
		if g.solver.blueprint.roleAt["module."+inner.Name] == nil {
			differ("the blueprint would add what its module." + inner.Name + " makes")
		}
	}
	switch allowsChanges := g.solver.options.AllowChanges; {
	case misfit != nil && allowsChanges:
		return misfit
	case misfit != nil:
		return refactor.Refuse(misfit.Reason, misfit.Place, "%s", refusalFor(g.Differences).Detail)
	case len(g.Differences) > 0 && !allowsChanges:
		return refusalFor(g.Differences)
	case len(g.Module.Blueprint.DataSources) > 0 && len(g.reads["depends_on"]) > 0:
		return refactor.Refuse(call.DeferredRead, g.place(),
			"depends_on would go on the call, and make the blueprint's data sources wait too")
	}
	_, refusal := g.providers()
	return cmp.Or(g.checkRequiredInputs(), g.checkImpureCalls(), refusal)
}

func (g *Group) checkRequiredInputs() *refactor.Refusal {
	var names []string
	for _, v := range g.Module.Variables {
		if v.Required() && g.call.Body.Attributes[v.Name] == nil {
			names = append(names, tfexpr.Quote(v.Name))
		}
	}
	if names == nil {
		return nil
	}
	return refactor.Refuse(call.NoInput, g.place(),
		"the blueprint requires %s, and the code does not show for certain what that is", english.SomeOf(names))
}

// checkImpureCalls refuses a group in which two calls of a function such as uuid() would become one, or one two. Equal
// code does not mean equal values there.
func (g *Group) checkImpureCalls() *refactor.Refusal {
	inCall, inMembers := impureCalls(g.call), 0
	isPerInstance := false
	for _, m := range g.Resources {
		passed := max(0, impureCalls(m.Resource.Syntax)-impureCalls(m.role.resource.Written.Syntax))
		inMembers += passed
		isPerInstance = isPerInstance || passed > 0 && m.form == repeated
	}
	if inCall == inMembers && !isPerInstance || inCall == 0 && len(g.Differences) > 0 {
		return nil
	}
	return refactor.Refuse(call.Differs, g.place(), "it calls a function such as uuid(), which the blueprint "+
		"would work out more or less often; if one value is meant, put it into a local")
}

func impureCalls(block *hclsyntax.Block) (count int) {
	for _, function := range tfexpr.FunctionCalls(block.Body) {
		if tfexpr.FunctionIs(tfexpr.FunctionName(function), tfexpr.Impure) {
			count++
		}
	}
	return count
}

func refusalFor(differences []call.Difference) *refactor.Refusal {
	details := make([]string, len(differences))
	for i, d := range differences {
		details[i] = d.Detail
	}
	return refactor.Refuse(call.Differs, differences[0].Place, "%s", strings.Join(details, "; "))
}
