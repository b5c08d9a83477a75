package adopt

import (
	"fmt"
	"strings"

	"tfmodgen/internal/refactor/adopt/group"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// callNamer hands out the names of the new calls.
type callNamer struct {
	dir *refs.Module
	// taken holds the names that the directory uses or has used, and given those of the new calls.
	taken, given map[string]bool
	// sharing counts the resources of each name, adopted or not, so that none gets "main" by coming first.
	sharing map[string]int
}

func newCallNamer(m *refs.Module, members map[string]*group.Member) callNamer {
	n := callNamer{dir: m, taken: map[string]bool{}, given: map[string]bool{}, sharing: map[string]int{}}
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
		counted[address] = true
		if resource.Kind == "resource" {
			n.sharing[resource.Name]++
		}
	}
	// Those that an earlier run adopted count too, so that adopting in steps gives the same names.
	for _, moved := range m.Moved {
		from := moved.From.First()
		if _, name, _ := strings.Cut(from.Block, "."); !from.IsCall() && moved.To.First().IsCall() && !counted[from.Block] {
			counted[from.Block] = true
			n.sharing[name]++
		}
	}
	// The resources of a group that have the primary's name count as one.
	for _, member := range members {
		if name := member.Resource.Name; !member.IsPrimary() && name == member.Group.Resources[0].Resource.Name {
			n.sharing[name]--
		}
	}
	return n
}

// take gives the resource's own name if no other has it. Otherwise it puts the type in front, without the provider's
// prefix if that is enough.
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
	n.taken[name], n.given[name] = true, true
	return name
}

// takeFreed takes the name of a call that is gone, and reports false if a new call has it already.
func (n callNamer) takeFreed(name string) bool {
	isFree := !n.given[name]
	n.taken[name], n.given[name] = true, true
	return isFree
}

func (n callNamer) isTaken(name string) bool { return n.taken[name] || n.dir.InState("module."+name) }

func (n callNamer) isFree(name string) bool {
	return !n.isTaken(name) && n.sharing[name] != 1 && (name[0] < '0' || name[0] > '9')
}
