package group

import (
	"iter"
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// search finds, in one directory, the blocks that can play a blueprint's roles.
type search struct {
	options *Options
	// taken holds the members of the groups that are settled, by address.
	taken  map[string]*Member
	blocks map[string]*block
	byType map[string][]*block
	// readers holds the blocks that read an address.
	readers map[string][]*block
	// byValue holds, for a type and one of its arguments, the blocks by the normal form of that argument.
	byValue map[[2]string]map[string][]*block
}

// block is a resource or a data source of the user's.
type block struct {
	resource *load.Resource
	address  string
	provider addrs.Provider
	reads    reads
}

func newSearch(options *Options) *search {
	s := &search{
		options: options, taken: map[string]*Member{}, blocks: map[string]*block{}, byType: map[string][]*block{},
		readers: map[string][]*block{}, byValue: map[[2]string]map[string][]*block{},
	}
	dir := options.Dir
	for _, resource := range dir.Resources {
		if resource.Syntax == nil || dir.ResourceAt[resource.Address()] != resource {
			continue
		}
		b := &block{resource: resource, address: resource.Address(), reads: readsOf(resource.Syntax, options.locals)}
		b.provider, _ = addrs.ParseProvider(dir.ProviderSource(resource.ProviderName()))
		s.blocks[b.address] = b
		s.byType[resource.Type] = append(s.byType[resource.Type], b)
		for _, address := range b.reads.all() {
			s.readers[address] = append(s.readers[address], b)
		}
	}
	return s
}

func (b *block) canPlay(r *role) bool {
	wanted := r.resource
	return b != nil && b.resource.Type == wanted.Type && schema.Kind(b.resource.Kind) == wanted.Kind &&
		(wanted.Provider == nil || b.provider == wanted.Provider.Address)
}

// membersOf fills the roles with the blocks that fit exactly, and then with the best of those that are
// only wired alike.
func (s *search) membersOf(b *Blueprint, roles []*role, primary *load.Resource) ([]*Member, *refactor.Refusal) {
	if r := b.roles[0]; r.repetition != nil && r.resource.Instances != model.AtMostOne {
		return nil, refactor.Refuse(call.Differs, primary.DefRange,
			"the blueprint makes several of its primary, and adopt takes one for each call")
	}
	found := newRoster(s.newMember(b, b.roles[0], primary, nil))
	if refusal := found.primary().refusal; refusal != nil {
		return nil, refusal
	}
	for _, mustFit := range []bool{true, false} {
		for count := 0; count < len(found.all); {
			count = len(found.all)
			for _, r := range roles[1:] {
				found.add(s.fill(b, r, found, mustFit)...)
			}
		}
	}
	slices.SortStableFunc(found.all[1:], func(x, y *Member) int { return x.role.position - y.role.position })
	return found.all, nil
}

// fill gives the new members for one role.
func (s *search) fill(b *Blueprint, r *role, found *roster, mustFit bool) (added []*Member) {
	earlier := found.playing[r]
	if len(earlier) > 0 && earlier[0].form != entry || slices.Contains(b.module.Primary.Twins, r.resource) {
		return nil
	}
	candidates := s.alike(b, r, found, mustFit)
	isWired := slices.ContainsFunc(r.neighbours, func(other *role) bool { return isWire(r, other, found) })
	if isWired {
		candidates = s.wiredAs(r, found)
	}
	misfits, isTried := map[*Member]int{}, map[*block]bool{}
	for candidate := range candidates {
		if isTried[candidate] {
			continue
		}
		isTried[candidate] = true
		m := s.newMember(b, r, candidate.resource, found.primary())
		// A role with a for_each takes all that is wired to it, unless another role could be meant.
		if !isWired || r.hasRival || !r.isKeyed() {
			misfits[m] = s.try(b, m, found)
		}
		if !mustFit || misfits[m] == 0 {
			added = append(added, m)
		}
		if len(added) > 0 && misfits[m] == 0 && !r.isKeyed() {
			break
		}
	}
	slices.SortStableFunc(added, func(x, y *Member) int { return misfits[x] - misfits[y] })
	// A role takes either entries or one block with a for_each, since the keys of that could be those of the entries.
	entries := slices.DeleteFunc(slices.Clone(added), func(m *Member) bool { return m.form != entry })
	whole := slices.IndexFunc(added, func(m *Member) bool { return m.form != entry })
	if whole < 0 || len(earlier) > 0 || len(entries) > 0 && (r.isMap() || added[whole].refusal != nil) {
		return entries
	}
	return added[whole : whole+1]
}

// try counts what speaks against a member. It solves for the members that bear on it alone, so that its cost does not
// grow with the group.
func (s *search) try(b *Blueprint, m *Member, found *roster) (misfit int) {
	near := newRoster(found.primary())
	for _, address := range s.blocks[m.Resource.Address()].reads.all() {
		if read := found.at[address]; read != nil && read.role != m.role {
			near.add(read)
		}
	}
	for _, address := range m.role.reads.all() {
		if other := found.firstReader(b, address); other != nil && other.role != m.role {
			near.add(other)
		}
	}
	near.add(m)
	trial := newSolver(s.options, b, near)
	trial.solve(nil)
	differences, refusal := trial.compare(m)
	if m.refusal != nil || refusal != nil {
		return 1000
	}
	return len(differences)
}

// firstReader gives a member whose role reads a variable, and whose code may so show the variable's value.
func (r *roster) firstReader(b *Blueprint, variable string) *Member {
	for _, reader := range b.readersOf[variable] {
		if members := r.playing[reader]; len(members) > 0 {
			return members[0]
		}
	}
	return nil
}

// isWire reports whether another role has a member already, and a value passes between the two roles.
func isWire(r, other *role, found *roster) bool {
	return len(found.playing[other]) > 0 &&
		(other.isManaged() && r.reads.argumentsWith(other.address) != nil || other.reads.argumentsWith(r.address) != nil)
}

func (s *search) isFree(b *block, r *role, found *roster) bool {
	return b.canPlay(r) && found.at[b.address] == nil && s.taken[b.address] == nil
}

// namedFor lists the blocks whose names suggest the role.
func (s *search) namedFor(r *role, names ...string) (blocks []*block) {
	for _, name := range names {
		blocks = append(blocks, s.blocks[strings.TrimSuffix(r.address, r.resource.Label)+name])
	}
	return blocks
}

// wiredAs yields the blocks that read a member, or that one reads, in the same argument as the role does.
func (s *search) wiredAs(r *role, found *roster) iter.Seq[*block] {
	var likely []*block
	if label := r.resource.Label; !r.isKeyed() {
		likely = s.namedFor(r, found.primary().Resource.Name+"_"+label, label)
	}
	return func(yield func(*block) bool) {
		for _, other := range r.neighbours {
			if len(found.playing[other]) == 0 {
				continue
			}
			outgoing, incoming := r.reads.argumentsWith(other.address), other.reads.argumentsWith(r.address)
			for _, m := range found.playing[other] {
				member := s.blocks[m.Resource.Address()]
				for b := range s.linkedTo(member, likely, incoming != nil) {
					isWired := s.isFree(b, r, found) && (other.isManaged() && b.readsIn(member, outgoing) ||
						member.readsIn(b, incoming) && (r.repetition == nil || !s.isShared(b, member, found)))
					if isWired && !yield(b) {
						return
					}
				}
				for _, b := range s.naming(m, r) {
					if s.isFree(b, r, found) && !yield(b) {
						return
					}
				}
			}
		}
	}
}

// linkedTo yields the likely blocks, then those that read a member, and if asked those that it reads.
func (s *search) linkedTo(member *block, likely []*block, withRead bool) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		stops := func(b *block) bool { return !yield(b) }
		if !slices.ContainsFunc(likely, stops) && !slices.ContainsFunc(s.readers[member.address], stops) && withRead {
			_ = slices.ContainsFunc(member.reads.all(), func(address string) bool { return stops(s.blocks[address]) })
		}
	}
}

// isShared reports whether a resource that a member reads, such as its key, serves another of that type too.
func (s *search) isShared(b, member *block, found *roster) bool {
	return b.resource.Kind == "resource" && slices.ContainsFunc(s.readers[b.address], func(reader *block) bool {
		return reader.resource.Type == member.resource.Type && found.at[reader.address] == nil
	})
}

// readsIn reports whether b reads another block in one of the arguments. A for_each on either side stands for any
// argument, since each.value carries its instances there.
func (b *block) readsIn(other *block, arguments []string) bool {
	return arguments != nil && slices.ContainsFunc(b.reads.argumentsWith(other.address), func(name string) bool {
		return name == "for_each" || slices.Contains(arguments, name) || slices.Contains(arguments, "for_each")
	})
}

// alike is for a role with no wire. It yields the blocks that are named after the primary. If they must fit anyway, and
// the role shares an input with a member, it yields all other blocks of the type too.
func (s *search) alike(b *Blueprint, r *role, found *roster, mustFit bool) iter.Seq[*block] {
	name, label := found.primary().Resource.Name, r.resource.Label
	sharesInput := func(address string) bool {
		v := b.variables[address]
		return v != nil && (found.firstReader(b, address) != nil || slices.Contains(b.module.Primary.Fields, v.Field))
	}
	return func(yield func(*block) bool) {
		offer := func(blocks []*block, prefix string) (wantsMore bool) {
			return !slices.ContainsFunc(blocks, func(b *block) bool {
				return s.isFree(b, r, found) && strings.HasPrefix(b.resource.Name, prefix) && !yield(b)
			})
		}
		ofType := s.byType[r.resource.Type]
		wantsMore := r.isManaged() && offer(s.namedFor(r, name, name+"_"+label), "") && mustFit && offer(ofType, name+"_")
		if wantsMore && slices.ContainsFunc(r.reads.all(), sharesInput) {
			offer(append(s.namedFor(r, label), ofType...), "")
		}
	}
}
