package group

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/secrets"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// Options hold the directory to search, and the checks that every adopted resource must pass.
type Options struct {
	Dir     *refs.Module
	Secrets *secrets.Finder
	// AllowChanges also takes a group that the blueprint would change or add to.
	AllowChanges bool
	// Stored gives the values of the instances of a resource, in all the states.
	Stored func(address string) []cty.Value
	// CheckMove says why a resource cannot move, whatever the other members are.
	CheckMove func(*Member) *refactor.Refusal
	// CheckReferences says why the references to a member cannot be rewritten, once the member has its Group.
	CheckReferences func(*Member) *refactor.Refusal

	locals map[string]hcl.Expression
	files  map[string]*load.File
}

// Miss is a resource of a blueprint's primary type that the blueprint does not take.
type Miss struct {
	Address, Blueprint string
	refactor.Refusal
}

type proposal struct {
	blueprint *Blueprint
	primary   *load.Resource
	group     *Group
	refusal   *refactor.Refusal
}

// Form gives each primary the blueprint that changes nothing and takes the most resources. It returns the members that
// move, by address.
func Form(
	ctx context.Context, blueprints []*Blueprint, primaries []*load.Resource, options Options,
) (members map[string]*Member, misses []Miss, err error) {
	if len(blueprints) == 0 {
		return nil, nil, nil
	}
	options.locals, options.files = options.Dir.LocalExprs(), map[string]*load.File{}
	for _, file := range options.Dir.Files {
		options.files[file.Path] = file
	}
	s := newSearch(&options)
	var proposals []*proposal
	for _, primary := range primaries {
		for _, b := range blueprints {
			if s.blocks[primary.Address()].canPlay(b.roles[0]) {
				g, refusal := s.propose(b, primary)
				proposals = append(proposals, &proposal{b, primary, g, refusal})
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
	}
	isTaken := func(m *Member) bool { return s.taken[m.Resource.Address()] != nil }
	for _, p := range slices.SortedStableFunc(slices.Values(proposals), bestFirst) {
		if p.refusal != nil || isTaken(p.group.Resources[0]) {
			continue
		}
		if slices.ContainsFunc(p.group.Resources, isTaken) {
			p.group, p.refusal = s.propose(p.blueprint, p.primary)
		}
		if p.refusal == nil {
			p.refusal = s.take(p.group)
		}
	}
	for _, p := range proposals {
		if s.taken[p.primary.Address()] == nil {
			misses = append(misses, Miss{p.primary.Address(), p.blueprint.module.Name(), *p.refusal})
		}
	}
	return s.taken, misses, ctx.Err()
}

func bestFirst(a, b *proposal) int {
	rank := func(p *proposal) (changes, size int) {
		if p.refusal != nil {
			return 0, 0
		}
		return min(len(p.group.Differences), 1), len(p.group.Resources)
	}
	aChanges, aSize := rank(a)
	bChanges, bSize := rank(b)
	return cmp.Or(aChanges-bChanges, bSize-aSize)
}

// take adds a group to the others, unless that makes a cycle.
func (s *search) take(g *Group) *refactor.Refusal {
	for _, m := range g.Resources {
		s.taken[m.Resource.Address()] = m
	}
	cycle := s.cycleThrough(g)
	if cycle == nil {
		return nil
	}
	for _, m := range g.Resources {
		delete(s.taken, m.Resource.Address())
	}
	return refactor.Refuse(call.Cycle, g.place(),
		"as one call, it would depend on itself: %s", strings.Join(cycle, " reads "))
}

// propose would rather pass on the result of a user's data source than copy its arguments, since that block stays.
func (s *search) propose(b *Blueprint, primary *load.Resource) (*Group, *refactor.Refusal) {
	first, second := &proposal{}, &proposal{}
	first.group, first.refusal = s.proposeRoles(b, slices.DeleteFunc(slices.Clone(b.roles), (*role).isOpenedData), primary)
	if slices.ContainsFunc(b.roles, func(r *role) bool { return r.isOpenedData() && s.byType[r.resource.Type] != nil }) {
		second.group, second.refusal = s.proposeRoles(b, b.roles, primary)
		if second.refusal == nil && (first.refusal != nil || bestFirst(second, first) < 0) {
			return second.group, nil
		}
	}
	return first.group, first.refusal
}

// proposeRoles finds a primary's members. It leaves out those that do not fit, if the blueprint can do without them.
func (s *search) proposeRoles(b *Blueprint, roles []*role, primary *load.Resource) (*Group, *refactor.Refusal) {
	members, refusal := s.membersOf(b, roles, primary)
	if refusal != nil {
		return nil, refusal
	}
	dropped := map[*role]*refactor.Refusal{}
	for {
		g := newGroup(s.options, b, members)
		refusals := g.judgeMembers()
		if refusal := refusals[members[0]]; refusal != nil {
			return nil, refusal
		}
		if len(refusals) == 0 {
			return g, g.judgeWhole(dropped, s.wiredTo(g))
		}
		members = slices.DeleteFunc(members, func(m *Member) bool {
			why := refusals[m]
			if why != nil && dropped[m.role] == nil {
				dropped[m.role] = refactor.Refuse(why.Reason, why.Place, "%s does not fit (%s)", m.Resource.Address(), why.Detail)
			}
			return why != nil
		})
	}
}
