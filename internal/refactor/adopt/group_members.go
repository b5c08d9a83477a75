package adopt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// memberSearch finds, in one directory, the blocks that can play a blueprint's roles.
type memberSearch struct {
	*planner
	// taken holds the members of the groups that are settled, by address.
	taken  map[string]*member
	byType map[string][]*load.Resource
	reads  map[*load.Resource]reads
	// readers holds the blocks that read an address.
	readers map[string][]*load.Resource
}

func newMemberSearch(p *planner) *memberSearch {
	s := &memberSearch{p, map[string]*member{}, map[string][]*load.Resource{}, map[*load.Resource]reads{}, map[string][]*load.Resource{}}
	locals := map[string]hcl.Expression{}
	for address, expr := range p.LocalAt {
		locals[strings.TrimPrefix(address, "local.")] = expr
	}
	for _, resource := range p.Resources {
		if resource.Syntax == nil || p.ResourceAt[resource.Address()] != resource {
			continue
		}
		s.byType[resource.Type], s.reads[resource] = append(s.byType[resource.Type], resource), readsOf(resource.Syntax, locals)
		for _, address := range slices.Compact(slices.Sorted(slices.Values(s.reads[resource].all()))) {
			s.readers[address] = append(s.readers[address], resource)
		}
	}
	return s
}

func (s *memberSearch) canPlay(resource *load.Resource, r *role) bool {
	if resource == nil || resource.Type != r.Type || schema.Kind(resource.Kind) != r.Kind || s.reads[resource] == nil {
		return false
	}
	target, _ := s.targetOf(resource)
	return r.Provider == nil || target.Provider != nil && target.Provider.Address == r.Provider.Address
}

// membersOf fills the roles with the blocks that fit exactly, and then with the best of the others that belong to the group.
func (s *memberSearch) membersOf(b *blueprint, primary *load.Resource) ([]*member, *Refusal) {
	if refs.Repetition(&b.Written.Block) != nil {
		return nil, refuse(Differs, primary.DefRange, "the blueprint's primary has count or for_each, which adopt does not work out")
	}
	members := []*member{s.newMember(b.roles[0], primary, nil)}
	if members[0].refusal != nil {
		return nil, members[0].refusal
	}
	for _, mustFit := range []bool{true, false} {
		for count := 0; count < len(members); {
			count = len(members)
			for _, r := range b.roles[1:] {
				members = append(members, s.fill(b, r, members, mustFit)...)
			}
		}
	}
	// The call lists them as the blueprint does.
	slices.SortStableFunc(members[1:], func(x, y *member) int {
		return slices.Index(b.Blueprint.Code.Resources, x.role.Written) - slices.Index(b.Blueprint.Code.Resources, y.role.Written)
	})
	return members, nil
}

// fill gives the new members for one role.
func (s *memberSearch) fill(b *blueprint, r *role, members []*member, mustFit bool) (added []*member) {
	if slices.ContainsFunc(members, func(m *member) bool { return m.role == r && m.form != mapEntry }) {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return m.role == r })
	resources, isWired := s.wiredAs(r, others)
	if !isWired {
		resources = s.alike(r, others, mustFit)
	}
	hasRival := slices.ContainsFunc(b.roles, func(other *role) bool { return other != r && other.Type == r.Type })
	misfits := map[*member]int{}
	for _, resource := range resources {
		if s.taken[resource.Address()] != nil || slices.ContainsFunc(members, func(m *member) bool { return m.Resource == resource }) {
			continue
		}
		m := s.newMember(r, resource, members[0])
		// A trial is slow, and wiring that can mean only one thing needs none.
		if !isWired || hasRival || len(resources) > 1 && !r.isMap() {
			if misfits[m] = s.solve(b, append(slices.Clip(others), m)).misfit(m); mustFit && misfits[m] > 0 {
				continue
			}
		}
		if added = append(added, m); mustFit && !r.isMap() {
			break
		}
	}
	slices.SortStableFunc(added, func(x, y *member) int { return misfits[x] - misfits[y] })
	// The keys of a for_each could be those of other entries.
	if entries := slices.DeleteFunc(slices.Clone(added), func(m *member) bool { return m.form != mapEntry }); len(entries) > 0 || len(others) < len(members) {
		return entries
	}
	return added[:min(len(added), 1)]
}

// wiredAs lists the blocks that read a member, or are read by one, in the argument in which the blueprint has that.
// It reports whether the role has such a wire to any of the members.
func (s *memberSearch) wiredAs(r *role, members []*member) (resources []*load.Resource, isWired bool) {
	add := func(resource *load.Resource, arguments, wanted []string) {
		// Instances can be reached through each.value in any argument.
		isSame := slices.ContainsFunc(arguments, func(name string) bool { return name == "for_each" || slices.Contains(wanted, name) })
		if s.canPlay(resource, r) && (isSame || len(arguments) > 0 && slices.Contains(wanted, "for_each")) && !slices.Contains(resources, resource) {
			resources = append(resources, resource)
		}
	}
	for _, m := range members {
		if wanted := r.reads.argumentsWith(m.role.Reference()); wanted != nil && m.role.isManaged() {
			isWired = true
			for _, reader := range s.readers[m.Address()] {
				add(reader, s.reads[reader].argumentsWith(m.Address()), wanted)
			}
		}
		if wanted := m.role.reads.argumentsWith(r.Reference()); wanted != nil {
			isWired = true
			for _, name := range slices.Sorted(maps.Keys(s.reads[m.Resource])) {
				for _, address := range s.reads[m.Resource][name] {
					add(s.ResourceAt[address], s.reads[m.Resource].argumentsWith(address), wanted)
				}
			}
		}
	}
	return resources, isWired
}

// alike is for a role with no wire. It lists the blocks that are named after the primary, and
// if they must fit anyway, then all others if the role shares an input with a member.
func (s *memberSearch) alike(r *role, members []*member, mustFit bool) []*load.Resource {
	name := members[0].Name
	sharesInput := slices.ContainsFunc(r.reads.all(), func(address string) bool {
		name, isVariable := strings.CutPrefix(address, "var.")
		return isVariable && r.view.Variable(name) != nil && slices.ContainsFunc(members, func(m *member) bool {
			return slices.Contains(m.role.reads.all(), address) || slices.Contains(m.role.Fields, r.view.Variable(name).Field)
		})
	})
	var named, begun, rest []*load.Resource
	for _, resource := range s.byType[r.Type] {
		switch {
		case !r.isManaged() || !s.canPlay(resource, r):
		case resource.Name == name || resource.Name == name+"_"+r.Label:
			named = append(named, resource)
		case mustFit && strings.HasPrefix(resource.Name, name+"_"):
			begun = append(begun, resource)
		case mustFit && sharesInput:
			rest = append(rest, resource)
		}
	}
	return slices.Concat(named, begun, rest)
}
