package adopt

import (
	"fmt"
	"strings"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// callNamer hands out the names of the new calls.
type callNamer struct {
	in    *refs.Module
	taken map[string]bool
	// sharing counts the resources of each name, adopted or not, so that none gets "main" by coming first.
	sharing map[string]int
}

func newCallNamer(m *refs.Module) callNamer {
	n := callNamer{in: m, taken: map[string]bool{}, sharing: map[string]int{}}
	reserve := func(address string) {
		if name, isCall := strings.CutPrefix(address, "module."); isCall {
			n.taken[name] = true
		}
	}
	for address := range m.Blocks {
		reserve(address)
	}
	// A call that was renamed or removed may still be in a state.
	for _, moved := range m.Moved {
		reserve(moved.From.First().Block)
		reserve(moved.To.First().Block)
	}
	counted := map[string]bool{}
	for address, resource := range m.ResourceAt {
		if counted[address] = true; resource.Kind == "resource" {
			n.sharing[resource.Name]++
		}
	}
	// Those that an earlier run adopted count too, so that adopting in steps gives the same names.
	for _, moved := range m.Moved {
		typeName, name, _ := strings.Cut(moved.From.First().Block, ".")
		if typeName != "module" && strings.HasPrefix(moved.To.First().Block, "module.") && !counted[moved.From.First().Block] {
			counted[moved.From.First().Block] = true
			n.sharing[name]++
		}
	}
	return n
}

// join counts the resources of a group that have the primary's name as one.
func (n callNamer) join(members map[string]*member) {
	for _, m := range members {
		if !m.isPrimary() && m.Name == m.group.members[0].Name {
			n.sharing[m.Name]--
		}
	}
}

// take gives the resource's own name if no other has it, and else puts the type in front, without its provider if that is enough.
func (n callNamer) take(resource *load.Resource) string {
	name := resource.Name
	if n.sharing[name] > 1 || n.isTaken(name) {
		name = resource.Type + "_" + resource.Name
		if _, short, found := strings.Cut(name, "_"); found && short != resource.Name && n.isFree(short) {
			name = short
		}
		for i, long := 2, name; !n.isFree(name); i++ {
			name = fmt.Sprint(long, "_", i)
		}
	}
	n.taken[name] = true
	return name
}

func (n callNamer) isTaken(name string) bool { return n.taken[name] || n.in.InState("module."+name) }

func (n callNamer) isFree(name string) bool {
	return !n.isTaken(name) && n.sharing[name] != 1 && (name[0] < '0' || name[0] > '9')
}
