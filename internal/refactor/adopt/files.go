package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tfmodgen/internal/terraform/refs"
)

func (p *planner) checkFiles(c *candidate) *Refusal {
	if description := p.Frozen[c.File]; description != "" {
		return refuse(FrozenFile, c.DefRange, "it is declared in %s, which adopt does not rewrite", description)
	}
	if at, isPinned := p.Pinned[c.Address()]; isPinned {
		return refuse(FrozenFile, at.Place, "it is named in %s, which adopt does not rewrite", p.Frozen[at.File])
	}
	for _, block := range p.Imports[c.Address()] {
		if !block.In.InRun {
			return refuse(FrozenFile, block.Target, "an import block of a caller names it; run adopt with --recursive --dir %s", block.In.Path)
		}
		if description := block.In.Frozen[block.File]; description != "" {
			return refuse(FrozenFile, block.Target, "an import block names it in %s, which adopt does not rewrite", description)
		}
	}
	return nil
}

// shareKeys gives a resource in a shared file the instances that it has in any of the directories.
func shareKeys(candidates []candidate) {
	twins := map[[2]string][]*candidate{}
	for i, c := range candidates {
		if path := c.in.Shared[c.File]; path != "" && c.refusal == nil {
			twins[[2]string{path, c.Address()}] = append(twins[[2]string{path, c.Address()}], &candidates[i])
		}
	}
	for _, group := range twins {
		var all refs.Instances
		for _, c := range group {
			all.Add(c.instances)
		}
		for _, c := range group {
			c.instances.Add(all)
			var err error
			if c.instances.Keys, err = c.in.WithoutMoved(c.Address(), c.instances.Keys); err != nil {
				c.refusal = refuse(UnknownKeys, c.DefRange, "%s", err)
			}
		}
	}
}

// agreeOnSharedFiles leaves each resource that would not change a shared file alike in all the directories that have it.
func (r *run) agreeOnSharedFiles(candidates []candidate) {
	sharers := map[string]int{}
	for _, m := range r.tree.Modules {
		for _, path := range m.Shared {
			sharers[path]++
		}
	}
	type change struct{ path, address, text string }
	// Leaving a resource for one file can undo the agreement on another.
	for isSettled := len(sharers) == 0; !isSettled; {
		isSettled = true
		wanted := map[change][]*candidate{}
		for i, c := range candidates {
			if c.refusal == nil {
				for path, text := range r.in(c.in).sharedChanges(&c) {
					wanted[change{path, c.Address(), text}] = append(wanted[change{path, c.Address(), text}], &candidates[i])
				}
			}
		}
		for _, change := range slices.SortedFunc(maps.Keys(wanted), func(a, b change) int { return cmp.Compare(a.path, b.path) }) {
			for _, c := range wanted[change] {
				if len(wanted[change]) < sharers[change.path] {
					isSettled, c.refusal = false, refuse(FrozenFile, c.DefRange, "another directory shares %s, and there it stays, or needs another name, source or text", change.path)
				}
			}
		}
	}
}

// sharedChanges describes what adopting the resource does to each shared file.
func (p *planner) sharedChanges(c *candidate) map[string]string {
	changes := map[string]string{}
	if path := p.Shared[c.File]; path != "" {
		changes[path] = fmt.Sprint(p.newCallWriter(c, nil).write(), c.moves())
	}
	for _, u := range p.Uses[c.Address()] {
		if path := p.Shared[u.File]; path != "" {
			changes[path] += fmt.Sprint(p.respell(c, u))
		}
	}
	return changes
}
