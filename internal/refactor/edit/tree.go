package edit

import (
	"bytes"
	"fmt"
	"slices"

	"tfmodgen/internal/terraform/refs"
)

// InTree gives the new text of the files of all the run's modules. A shared file comes once, under its own path.
func (b Blocks) InTree(tree *refs.Tree) (all []Change, err error) {
	sharedText := map[string][]byte{}
	for _, m := range tree.Modules {
		changes, err := b.Changes(m.Dir)
		if err != nil {
			return nil, err
		}
		for _, file := range m.Files {
			path := m.Shared[file]
			if path == "" {
				continue
			}
			text, i := file.Bytes, slices.IndexFunc(changes, func(c Change) bool { return c.Path == file.Path })
			if i >= 0 {
				text, changes[i].Path = changes[i].After, path
			}
			earlier, isListed := sharedText[path]
			if isListed && !bytes.Equal(earlier, text) {
				return nil, fmt.Errorf("nothing was changed, because the directories that share %s would need different "+
					"texts in it; leave out what it names, or give each a copy", path)
			}
			sharedText[path] = text
			if isListed && i >= 0 {
				changes = slices.Delete(changes, i, i+1)
			}
		}
		all = append(all, changes...)
	}
	return all, nil
}
