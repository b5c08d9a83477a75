package walk

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var (
	reservedVariables = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider", "_"}
	metaArguments     = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "connection", "provisioner", "locals", "_"}
	// As iterators, these would hide the variables, or be read as keywords.
	unusableIterators = []string{"var", "null", "true", "false", "for"}
)

// IsIdentifier reports whether HCL can spell name without quotes.
func IsIdentifier(name string) bool {
	for i := range len(name) {
		c := name[i]
		if common := c >= 'a' && c <= 'z' || c == '_' || i > 0 && c >= '0' && c <= '9'; !common {
			// hcl's own check is too slow to ask about every name, and skips a byte-order mark.
			return hclsyntax.ValidIdentifier(name) && !strings.HasPrefix(name, "\ufeff")
		}
	}
	return name != ""
}

// canBeTypeKey reports whether an object type with that many keys can have this one.
// `for` cannot come first, so it needs another key in front of it.
func canBeTypeKey(name string, keys int) bool {
	return IsIdentifier(name) && (name != "for" || keys > 1)
}

// namer hands out the names of a module's variables, or those of its outputs.
type namer struct {
	typeName string
	taken    map[string]bool
}

// newNamer sets aside every schema name, used or not, so that a house rule never renames a neighbour.
func newNamer(typeName string, fields []*Field, reserved []string) *namer {
	n := &namer{typeName: typeName, taken: make(map[string]bool, len(fields)+len(reserved))}
	for _, field := range fields {
		n.taken[field.Name] = true
	}
	for _, name := range reserved {
		n.taken[name] = true
	}
	return n
}

// fresh returns wanted if it is free. Otherwise it puts the type's last word in front, and failing that the whole type name.
func (n *namer) fresh(wanted string) string {
	tail := identifierPart(wanted)
	lastWord := n.typeName[strings.LastIndexByte(n.typeName, '_')+1:]
	candidates := []string{wanted, lastWord + "_" + tail}
	name := n.typeName + "_" + tail
	if i := slices.IndexFunc(candidates, func(name string) bool { return !n.taken[name] && IsIdentifier(name) }); i >= 0 {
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
func iteratorFor(path []*Field) string {
	block, above := path[len(path)-1], path[:len(path)-1]
	name := block.Name
	if !IsIdentifier(name) || slices.Contains(unusableIterators, name) {
		name = "block_" + identifierPart(name)
	}
	// Only a write-only value reads the iterators of enclosing blocks: their keys find it in the companion variable.
	for block.HoldsSetApart && slices.ContainsFunc(above, func(outer *Field) bool { return outer.Iterator == name }) {
		name = "inner_" + name
	}
	return name
}
