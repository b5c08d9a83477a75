package walk

import (
	"slices"
	"strings"
	"unicode"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// As iterators, these would hide the variables, or be read as keywords.
var unusableIterators = []string{"var", "null", "true", "false", "for"}

// namer hands out the names of a module's variables, or those of its outputs.
type namer struct {
	typeName string
	taken    map[string]bool
}

// newNamer sets aside every schema name, used or not, so that a house rule never renames a neighbour.
func newNamer(typeName string, fields []*model.Field, reserved []string) *namer {
	n := &namer{typeName: typeName, taken: make(map[string]bool, len(fields)+len(reserved))}
	for _, field := range fields {
		n.taken[field.Name] = true
	}
	for _, name := range reserved {
		n.taken[name] = true
	}
	return n
}

// fresh returns wanted if it is free. Otherwise it puts the type's last word in front, and failing that the whole type
// name.
func (n *namer) fresh(wanted string) string {
	tail := identifierPart(wanted)
	lastWord := n.typeName[strings.LastIndexByte(n.typeName, '_')+1:]
	candidates := []string{wanted, lastWord + "_" + tail}
	name := n.typeName + "_" + tail
	if i := slices.IndexFunc(candidates, func(name string) bool {
		return !n.taken[name] && tfexpr.IsIdentifier(name)
	}); i >= 0 {
		name = candidates[i]
	}
	for n.taken[name] {
		name += "_"
	}
	n.taken[name] = true
	return name
}

// identifierPart replaces whatever cannot be inside an identifier.
func identifierPart(name string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-') {
			return r
		}
		return '_'
	}, name)
}

// iteratorFor names the iterator of the block that ends path.
func iteratorFor(path model.Path, shadowed []string) string {
	block, above := path[len(path)-1], path[:len(path)-1]
	name := block.Name
	if !tfexpr.IsIdentifier(name) || slices.Contains(unusableIterators, name) || slices.Contains(shadowed, name) {
		name = "block_" + identifierPart(name)
	}
	for slices.ContainsFunc(above, func(outer *model.Field) bool { return outer.Iterator == name }) && readsOuter(block) {
		name = "inner_" + name
	}
	return name
}

// readsOuter reports whether a block's code reads the iterators of enclosing blocks.
// Their keys find a write-only value in the companion variable, and their values hold a moved input.
func readsOuter(block *model.Field) bool {
	return block.HoldsWriteOnly || block.Binding.From != nil || slices.ContainsFunc(block.Fields, readsOuter)
}

// IsOpened reports whether a top-level field that a blueprint leaves out becomes an input without `expose`.
func IsOpened(field *model.Field) bool {
	return field.Role == model.Required || field.Role == model.Optional && !isUnwanted(model.Path{field})
}

func isUnwanted(path model.Path) bool {
	field := path.Last()
	return field.Deprecated || len(path) == 1 && (field.Name == "id" || field.Name == "tags_all")
}
