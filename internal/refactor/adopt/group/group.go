package group

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/model"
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
	g.missing = slices.DeleteFunc(absent, func(r *role) bool { return !r.isManaged() || s.makesNone(r) })
	return g
}

func (g *Group) place() hcl.Range { return g.Resources[0].Resource.DefRange }

// HoldsMore reports whether waiting for the call is more than waiting for one resource of the user's.
func (g *Group) HoldsMore() bool { return len(g.Resources) > 1 || len(g.missing) > 0 }

// judgeMembers says why members cannot be in the group. It lets the primary's differences pass, since dropping another
// member can end them.
func (g *Group) judgeMembers() map[*Member]*call.Refusal {
	s, refusals := g.solver, map[*Member]*call.Refusal{}
	note := func(m *Member, refusal *call.Refusal) {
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
func (s *solver) checkSharedObject(m *Member) *call.Refusal {
	if m.form != conditional && m.form != repeated || m.role.variable() == nil {
		return nil
	}
	given := s.memberValue(m, nil)
	code := parsedCode("[" + given.Plain + ", " + given.WriteOnly + "]")
	isOfInstance := func(r hcl.Traversal) bool { return r.RootName() == "each" || r.RootName() == "count" }
	if code.Expr == nil || slices.ContainsFunc(code.Expr.Variables(), isOfInstance) {
		return call.Refuse(call.Differs, m.Resource.DefRange,
			"its arguments differ between its instances, and the blueprint takes one object for all")
	}
	return nil
}

// judgeWhole looks at what is left once every member fits. dropped says why roles lost a member.
func (g *Group) judgeWhole(dropped map[*role]*call.Refusal) *call.Refusal {
	differ := func(detail string) {
		d := call.Difference{Address: g.Resources[0].Resource.Address(), Place: g.place(), Detail: detail}
		g.Differences = append(g.Differences, d)
	}
	// The blueprint must not make a resource beside the one that stays, or two would manage one thing.
	var misfit *call.Refusal
	for _, r := range g.missing {
		misfit = cmp.Or(misfit, dropped[r])
		if dropped[r] != nil {
			differ(dropped[r].Detail)
		} else {
			differ("it has no " + r.resource.Type + ", which the blueprint would add")
		}
	}
	for _, inner := range g.Module.Blueprint.Code.Calls {
		differ("the blueprint would add what its module." + inner.Name + " makes")
	}
	switch allowsChanges := g.solver.options.AllowChanges; {
	case misfit != nil && allowsChanges:
		return misfit
	case misfit != nil:
		return call.Refuse(misfit.Reason, misfit.Place, "%s", refusalFor(g.Differences).Detail)
	case len(g.Differences) > 0 && !allowsChanges:
		return refusalFor(g.Differences)
	case len(g.Module.Blueprint.DataSources) > 0 && len(g.reads["depends_on"]) > 0:
		return call.Refuse(call.DeferredRead, g.place(),
			"depends_on would go on the call, and make the blueprint's data sources wait too")
	}
	_, refusal := g.providers()
	return cmp.Or(g.checkRequiredInputs(), g.checkImpureCalls(), refusal)
}

func (g *Group) checkRequiredInputs() *call.Refusal {
	var names []string
	for _, v := range g.Module.Variables {
		if v.Required() && g.call.Body.Attributes[v.Name] == nil {
			names = append(names, tfexpr.Quote(v.Name))
		}
	}
	if names == nil {
		return nil
	}
	return call.Refuse(call.NoInput, g.place(),
		"the blueprint requires %s, and the code does not show for certain what that is", english.SomeOf(names))
}

// checkImpureCalls refuses a group in which two calls of a function such as uuid() would become one, or one two. Equal
// code does not mean equal values there.
func (g *Group) checkImpureCalls() *call.Refusal {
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
	return call.Refuse(call.Differs, g.place(), "it calls a function such as uuid(), which the blueprint would work out "+
		"more or less often; if one value is meant, put it into a local")
}

func impureCalls(block *hclsyntax.Block) (count int) {
	for _, function := range tfexpr.FunctionCalls(block.Body) {
		if tfexpr.FunctionIs(tfexpr.FunctionName(function), tfexpr.Impure) {
			count++
		}
	}
	return count
}

func refusalFor(differences []call.Difference) *call.Refusal {
	details := make([]string, len(differences))
	for i, d := range differences {
		details[i] = d.Detail
	}
	return call.Refuse(call.Differs, differences[0].Place, "%s", strings.Join(details, "; "))
}
