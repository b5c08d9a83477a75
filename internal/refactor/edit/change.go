package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Change is the new text of one file.
type Change struct {
	Path string
	// Before is nil if the file is new.
	Before, After []byte
	edits         []Edit // in order, one for each top-level block
}

// Whole is the change of a file as a whole. before is nil if the file is new.
func Whole(path string, before, after []byte) Change {
	return Change{path, before, after, []Edit{{0, len(before), string(after)}}}
}

// Diff gives the change as a unified diff for `patch -p1`, under a slash-separated name.
func (c Change) Diff(name string) (string, error) {
	// Comparing block by block keeps the time linear, and a call next to its own resource.
	var edits []udiff.Edit
	for _, e := range c.edits {
		start, end := bytes.LastIndexByte(c.Before[:e.Start], '\n')+1, len(c.Before)
		last := max(e.Start, e.End-1)
		if next := bytes.IndexByte(c.Before[last:], '\n'); next >= 0 {
			end = last + next + 1
		}
		for _, line := range udiff.Lines(string(c.Before[start:end]), Apply(c.Before, start, end, []Edit{e})) {
			edits = append(edits, udiff.Edit{Start: start + line.Start, End: start + line.End, New: line.New})
		}
	}
	// A tab tells patch where a name with spaces ends.
	if strings.Contains(name, " ") {
		name += "\t"
	}
	old := "a/" + name
	if c.Before == nil {
		old = "/dev/null"
	}
	return udiff.ToUnified(old, "b/"+name, string(c.Before), edits, udiff.DefaultContextLines)
}

// Texts gives the new text of each file, by path.
func Texts(changes []Change) map[string][]byte {
	texts := make(map[string][]byte, len(changes))
	for _, change := range changes {
		texts[change.Path] = change.After
	}
	return texts
}

// Compose gives the changes that lead from the files before first to those after second, which starts where first ends.
func Compose(first, second []Change) []Change {
	all := slices.Clone(first)
	for _, next := range second {
		i := slices.IndexFunc(all, func(c Change) bool { return c.Path == next.Path })
		if i < 0 {
			all = append(all, next)
			continue
		}
		all[i].After, all[i].edits = next.After, []Edit{{End: len(all[i].Before), Text: string(next.After)}}
	}
	return slices.DeleteFunc(all, func(c Change) bool { return bytes.Equal(c.Before, c.After) })
}
