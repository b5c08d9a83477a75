package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/refs"
)

func (c *candidate) checkFiles() *refactor.Refusal {
	if description := c.dir.Frozen[c.resource.File]; description != "" {
		return c.refuse(call.FrozenFile, "it is declared in %s, which adopt does not rewrite", description)
	}
	if at, isPinned := c.dir.Pinned[c.address]; isPinned {
		return refactor.Refuse(call.FrozenFile, at.Place,
			"it is named in %s, which adopt does not rewrite", c.dir.Frozen[at.File])
	}
	for _, block := range c.dir.Imports[c.address] {
		if !block.In.InRun {
			return refactor.Refuse(call.FrozenFile, block.Target,
				"an import block of a caller names it; run adopt with --recursive --dir %s", block.In.Path)
		}
		if description := block.In.Frozen[block.File]; description != "" {
			return refactor.Refuse(call.FrozenFile, block.Target,
				"an import block names it in %s, which adopt does not rewrite", description)
		}
	}
	return nil
}

// shareKeys gives a resource in a shared file the instances that it has in any of the directories.
func shareKeys(candidates []candidate) {
	twins := map[[2]string][]*candidate{}
	for i, c := range candidates {
		if path := c.dir.Shared[c.resource.File]; path != "" && c.refusal == nil {
			twins[[2]string{path, c.address}] = append(twins[[2]string{path, c.address}], &candidates[i])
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
			c.instances.Keys, err = c.dir.WithoutMoved(c.address, c.instances.Keys)
			if err != nil {
				c.refusal = c.refuse(call.UnknownKeys, "%s", err)
			}
		}
	}
}

// agreeOnSharedFiles leaves each resource that would change a shared file in one directory, and not so in another.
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
				for path, text := range c.sharedChanges() {
					key := change{path, c.address, text}
					wanted[key] = append(wanted[key], &candidates[i])
				}
			}
		}
		byPath := func(a, b change) int { return cmp.Compare(a.path, b.path) }
		for _, change := range slices.SortedFunc(maps.Keys(wanted), byPath) {
			for _, c := range wanted[change] {
				if len(wanted[change]) < sharers[change.path] {
					isSettled = false
					c.refusal = c.refuse(call.FrozenFile,
						"another directory shares %s, and there it stays, or needs another name, source or text", change.path)
				}
			}
		}
	}
}

// sharedChanges describes what adopting the resource does to each shared file.
func (c *candidate) sharedChanges() map[string]string {
	changes := map[string]string{}
	if path := c.dir.Shared[c.resource.File]; path != "" {
		changes[path] = fmt.Sprint(c.writer(nil).Call(c.name, c.source), c.moves())
	}
	for _, u := range c.dir.Uses[c.address] {
		if path := c.dir.Shared[u.File]; path != "" {
			changes[path] += fmt.Sprint(c.rewriteUse(u))
		}
	}
	return changes
}
