package adopt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// node is a vertex of Terraform's graph: a block of the directory, or with a group a role, a variable or all of the call.
type node struct {
	group   *group
	address string
}

const wholeCall = ""

// readsOfCall finds what the arguments refer to. The members' other references are gone with their blocks.
func (g *group) readsOfCall() reads {
	file, _ := tfexpr.ParseConfig([]byte(g.write("call", "source", nil)+"\n"), "")
	if file == nil || len(file.Body.(*hclsyntax.Body).Blocks) == 0 {
		return nil
	}
	return readsOf(file.Body.(*hclsyntax.Body).Blocks[0], nil)
}

// cycleThrough gives the steps of a cycle that passes through a group, or nil. A module's resource waits for
// all of a variable, and one instance of a call for the arguments of all, so a group can make one.
func (s *memberSearch) cycleThrough(g *group) []string {
	var path []node
	isDone, isOnPath := map[node]bool{}, map[node]int{}
	var visit func(n node) []node
	visit = func(n node) []node {
		if at, found := isOnPath[n]; found {
			// Other cycles are not real: this graph takes a call of the user's own for one vertex.
			if cycle := append(slices.Clone(path[at:]), n); slices.ContainsFunc(cycle, func(n node) bool { return n.group == g }) {
				return cycle
			}
			return nil
		}
		if isDone[n] {
			return nil
		}
		isDone[n], isOnPath[n], path = true, len(path), append(path, n)
		defer func() { delete(isOnPath, n); path = path[:len(path)-1] }()
		for _, next := range s.dependencies(n) {
			if cycle := visit(next); cycle != nil {
				return cycle
			}
		}
		return nil
	}
	var steps []string
	for _, n := range visit(node{g, wholeCall}) {
		steps = append(steps, n.String())
	}
	return slices.Compact(steps)
}

func (n node) String() string {
	if n.group == nil {
		return n.address
	}
	if name, isVariable := strings.CutPrefix(n.address, "var."); isVariable {
		return "the input " + tfexpr.Quote(name)
	}
	if members := n.group.playing(n.group.roleAt[n.address]); len(members) > 0 {
		return members[0].Address()
	}
	return "the call of " + n.group.members[0].Address()
}

func (s *memberSearch) dependencies(n node) (next []node) {
	add := func(address string, isWhole bool) {
		switch m := s.taken[address]; {
		case m == nil:
			next = append(next, node{nil, address})
		case isWhole || m.group.repetition() != nil:
			next = append(next, node{m.group, wholeCall})
		default:
			next = append(next, node{m.group, m.role.Reference()})
		}
	}
	g := n.group
	switch name, isVariable := strings.CutPrefix(n.address, "var."); {
	case g == nil:
		for _, u := range s.UsesIn[n.address] {
			add(u.Address, u.IsMeta("depends_on") || u.Owner.Type == "data" && s.taken[u.Address] != nil && !s.taken[u.Address].group.holdsMore())
		}
		if resource := s.ResourceAt[n.address]; resource != nil {
			add("provider."+resource.ProviderName(), false)
		}
	case n.address == wholeCall:
		for _, r := range g.roles {
			next = append(next, node{g, r.Reference()})
		}
		for _, argument := range slices.Sorted(maps.Keys(g.reads)) {
			next = append(next, node{g, "var." + argument})
		}
	case isVariable:
		for _, address := range g.reads[name] {
			add(address, name == "depends_on")
		}
	case g.roleAt[n.address] != nil:
		for _, address := range g.readsOfRole(g.roleAt[n.address]) {
			next = append(next, node{g, address})
		}
		for _, m := range g.playing(g.roleAt[n.address]) {
			add("provider."+m.ProviderName(), false)
		}
	}
	return next
}

// readsOfRole lists the addresses that a resource of the generated module reads. The call's meta-arguments count as variables.
func (g *group) readsOfRole(r *role) []string {
	addresses := slices.Concat(r.reads.all(), []string{"var.count", "var.for_each", "var.depends_on"})
	for _, v := range g.Variables {
		if v.Field == r.Inputs || slices.Contains(r.Fields, v.Field) || v.Declaration != nil && !v.IsWritten {
			addresses = append(addresses, "var."+v.Name)
		}
	}
	slices.Sort(addresses)
	return addresses
}

// holdsMore reports whether waiting for the call is more than waiting for one resource of the user's.
func (g *group) holdsMore() bool { return len(g.resources()) > 1 || len(g.missing) > 0 }

// drops reports whether a reference stands in a member, and is not carried into the call.
func (g *group) drops(u *refs.Use) bool {
	return g.memberAt(u.OwnerAddress()) != nil && (u.IsMeta("depends_on") || !slices.Contains(g.reads.all(), u.Address))
}
