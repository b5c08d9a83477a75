package adopt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// group is resources on their way to being one call of a blueprint. Its first member is the primary.
type group struct {
	*fit
	// reads holds what the call's arguments refer to.
	reads reads
	// changes lists what the plan would show beside the moves.
	changes  []Difference
	warnings []string
}

// NotGrouped is a resource of a blueprint's primary type that the blueprint does not take.
type NotGrouped struct {
	Address, Blueprint string
	Refusal
}

// formGroups gives each primary the blueprint that changes nothing and takes the most resources. It returns the members by address.
func (p *planner) formGroups(ctx context.Context, primaries []*load.Resource) (map[string]*member, error) {
	type proposal struct {
		*blueprint
		primary *load.Resource
		group   *group
		refusal *Refusal
	}
	if len(p.blueprints) == 0 {
		return nil, nil
	}
	search := newMemberSearch(p)
	var proposals []*proposal
	for _, primary := range primaries {
		for _, b := range p.blueprints {
			if search.canPlay(primary, b.roles[0]) {
				g, refusal := search.propose(b, primary)
				proposals = append(proposals, &proposal{b, primary, g, refusal})
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	rank := func(one *proposal) (changes, size int) {
		if one.refusal != nil {
			return 0, 0
		}
		return min(len(one.group.changes), 1), len(one.group.members)
	}
	for _, one := range slices.SortedStableFunc(slices.Values(proposals), func(a, b *proposal) int {
		aChanges, aSize := rank(a)
		bChanges, bSize := rank(b)
		return cmp.Or(aChanges-bChanges, bSize-aSize)
	}) {
		if one.refusal != nil || search.taken[one.primary.Address()] != nil {
			continue
		}
		if slices.ContainsFunc(one.group.members, func(m *member) bool { return search.taken[m.Address()] != nil }) {
			one.group, one.refusal = search.propose(one.blueprint, one.primary)
		}
		if one.refusal == nil {
			one.refusal = search.take(one.group)
		}
	}
	for _, one := range proposals {
		if search.taken[one.primary.Address()] == nil {
			p.notGrouped = append(p.notGrouped, NotGrouped{one.primary.Address(), one.Name(), *one.refusal})
		}
	}
	return search.taken, ctx.Err()
}

// take adds a group to the others, unless that makes a cycle.
func (s *memberSearch) take(g *group) *Refusal {
	for _, m := range g.resources() {
		m.group, s.taken[m.Address()] = g, m
	}
	cycle := s.cycleThrough(g)
	if cycle == nil {
		return nil
	}
	for _, m := range g.resources() {
		delete(s.taken, m.Address())
	}
	return refuse(Cycle, g.members[0].DefRange, "as one call, it would depend on itself: %s", strings.Join(cycle, " reads "))
}

// propose finds a primary's members. It leaves out those that do not fit, for as long as the blueprint can do without them.
func (s *memberSearch) propose(b *blueprint, primary *load.Resource) (*group, *Refusal) {
	members, refusal := s.membersOf(b, primary)
	if refusal != nil {
		return nil, refusal
	}
	// Making a resource anew beside the one that stays would have two manage one thing.
	dropped := map[*role]*Refusal{}
	for {
		g := &group{fit: s.solve(b, members)}
		refusals := g.judge()
		if refusal := refusals[members[0]]; refusal != nil {
			return nil, refusal
		}
		if len(refusals) == 0 {
			return g, g.judgeWhole(dropped)
		}
		members = slices.DeleteFunc(slices.Clone(members), func(m *member) bool {
			if refusal := refusals[m]; refusal != nil && dropped[m.role] == nil {
				dropped[m.role] = refuse(refusal.Reason, refusal.Place, "%s does not fit (%s)", m.Address(), refusal.Detail)
			}
			return refusals[m] != nil
		})
	}
}

// judge says why members cannot be in the group. The primary's differences come last, as dropping a member can end them.
func (g *group) judge() map[*member]*Refusal {
	refusals := map[*member]*Refusal{}
	for i, m := range g.members {
		refusal := cmp.Or(m.refusal, g.refusals[m])
		if differences := g.differences[m]; refusal == nil && i > 0 && len(differences) > 0 && (!g.AllowChanges || !m.role.isManaged()) {
			refusal = differenceRefusal(differences)
		}
		if refusal != nil {
			refusals[m] = refusal
		}
	}
	if len(refusals) > 0 {
		return refusals
	}
	g.reads = g.readsOfCall()
	for _, m := range g.resources() {
		m.group = g
		if refusal := cmp.Or(g.checkScope(m), g.checkReferences(m.candidate)); refusal != nil {
			refusals[m] = refusal
		}
	}
	return refusals
}

// judgeWhole looks at what is left once every member fits.
func (g *group) judgeWhole(dropped map[*role]*Refusal) *Refusal {
	primary := g.members[0]
	for _, m := range g.resources() {
		g.changes = append(g.changes, g.differences[m]...)
	}
	var misfit *Refusal
	for _, r := range g.missing {
		d := Difference{primary.Address(), primary.DefRange, "it has no " + r.Type + ", which the blueprint would add"}
		if dropped[r] != nil {
			misfit, d.Detail = cmp.Or(misfit, dropped[r]), dropped[r].Detail
		}
		g.changes = append(g.changes, d)
	}
	for _, call := range g.Blueprint.Code.Calls {
		g.changes = append(g.changes, Difference{primary.Address(), primary.DefRange, "the blueprint would add what its module." + call.Name + " makes"})
	}
	switch {
	case misfit != nil && g.AllowChanges:
		return misfit
	case misfit != nil:
		return refuse(misfit.Reason, misfit.Place, "%s", differenceRefusal(g.changes).Detail)
	case len(g.changes) > 0 && !g.AllowChanges:
		return differenceRefusal(g.changes)
	}
	if names := g.unsolvedInputs(); names != nil {
		return refuse(NoInput, primary.DefRange, "the blueprint requires %s, and the code does not show for certain what that is", english.SomeOf(names))
	}
	if len(g.Blueprint.DataSources) > 0 && len(g.reads["depends_on"]) > 0 {
		return refuse(DeferredRead, primary.DefRange, "depends_on would go on the call, and make the blueprint's data sources wait too")
	}
	_, refusal := g.providers()
	return refusal
}

func differenceRefusal(differences []Difference) *Refusal {
	details := make([]string, len(differences))
	for i, d := range differences {
		details[i] = d.Detail
	}
	return refuse(Differs, differences[0].Place, "%s", strings.Join(details, "; "))
}

// resources lists the members that move. A data source stays, since others may read it.
func (f *fit) resources() []*member {
	return slices.DeleteFunc(slices.Clone(f.members), func(m *member) bool { return !m.role.isManaged() })
}

// repetition gives the count or for_each of the call, or nil.
func (f *fit) repetition() *hcl.Attribute { return refs.Repetition(&f.members[0].Block) }

func (f *fit) memberAt(address string) *member {
	if i := slices.IndexFunc(f.members, func(m *member) bool { return m.role.isManaged() && m.Address() == address }); i >= 0 {
		return f.members[i]
	}
	return nil
}
