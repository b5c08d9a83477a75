package group

import (
	"maps"
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// node is a vertex of Terraform's graph. With no group it is a block of the directory. With one, it is a role, a
// variable, or the whole call.
type node struct {
	group   *Group
	address string
}

const wholeCall = ""

// cycleThrough gives the steps of a cycle that passes through a group, or nil. A group can make a new one, because a
// module's resource waits for the whole of a variable, and one instance of a call for the arguments of all.
func (s *search) cycleThrough(g *Group) []string {
	var path []node
	isDone, placeOnPath := map[node]bool{}, map[node]int{}
	var visit func(n node) []node
	visit = func(n node) []node {
		// Only a cycle through g counts. Others are not real: this graph has one vertex for a call of the user's own.
		at, isOnPath := placeOnPath[n]
		if isOnPath && slices.ContainsFunc(path[at:], func(n node) bool { return n.group == g }) {
			return append(slices.Clone(path[at:]), n)
		}
		if isDone[n] {
			return nil
		}
		isDone[n], placeOnPath[n] = true, len(path)
		path = append(path, n)
		for _, next := range s.dependencies(n) {
			if cycle := visit(next); cycle != nil {
				return cycle
			}
		}
		delete(placeOnPath, n)
		path = path[:len(path)-1]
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
	s := n.group.solver
	if members := s.members.playing[s.blueprint.roleAt[n.address]]; len(members) > 0 {
		return members[0].Resource.Address()
	}
	return "the call of " + s.members.primary().Resource.Address()
}

func (s *search) dependencies(n node) (next []node) {
	add := func(address string, isWhole bool) {
		switch m := s.taken[address]; {
		case m == nil:
			next = append(next, node{nil, address})
		case isWhole || m.Group.Resources[0].repetition != nil:
			next = append(next, node{m.Group, wholeCall})
		default:
			next = append(next, node{m.Group, m.role.address})
		}
	}
	g, dir := n.group, s.options.Dir
	switch name, isVariable := strings.CutPrefix(n.address, "var."); {
	case g == nil:
		for _, u := range dir.UsesIn[n.address] {
			read := s.taken[u.Address]
			gainsDependsOn := u.Owner.Type == "data" && read != nil && !read.Group.HoldsMore()
			add(u.Address, u.IsMeta("depends_on") || gainsDependsOn)
		}
		if resource := dir.ResourceAt[n.address]; resource != nil {
			add("provider."+resource.ProviderName(), false)
		}
	case n.address == wholeCall:
		for _, r := range g.solver.blueprint.roles {
			next = append(next, node{g, r.address})
		}
		for _, argument := range slices.Sorted(maps.Keys(g.reads)) {
			next = append(next, node{g, "var." + argument})
		}
	case isVariable:
		for _, address := range g.reads[name] {
			add(address, name == "depends_on")
		}
	case g.solver.blueprint.roleAt[n.address] != nil:
		r := g.solver.blueprint.roleAt[n.address]
		for _, address := range g.solver.blueprint.awaitedBy(r) {
			next = append(next, node{g, address})
		}
		for _, m := range g.solver.members.playing[r] {
			add("provider."+m.Resource.ProviderName(), false)
		}
	}
	return next
}

// awaitedBy lists the addresses that a role reads in the generated module.
// The call's meta-arguments count as variables.
func (b *Blueprint) awaitedBy(r *role) []string {
	addresses := append(r.reads.all(), "var.count", "var.for_each", "var.depends_on")
	for _, field := range append(slices.Clip(r.resource.Fields), r.resource.Inputs) {
		if field != nil && field.Binding.Input != nil {
			addresses = append(addresses, "var."+field.Binding.Input.Name)
		}
	}
	model.Visit(r.resource.Fields, func(field *model.Field, _ model.Path) bool {
		for _, rule := range field.Binding.Expressions {
			if len(rule.Slots) == 0 || rule.Slots[0].Path == nil {
				addresses = append(addresses, addressesIn(rule.Expr, b.localExprs)...)
			}
		}
		return field.Binding.HoldsExpression
	})
	for _, moved := range b.shapes.byView {
		if v := moved.home[0].Binding.Input; moved.role == r && v != nil {
			addresses = append(addresses, "var."+v.Name)
		}
	}
	addresses = append(addresses, b.ruleVariables...)
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
