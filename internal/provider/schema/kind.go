package schema

import "fmt"

// Kind is the sort of block that a type is used in. Its value is that block's keyword.
type Kind string

// The kinds that can be wrapped.
const (
	Resource  Kind = "resource"
	Data      Kind = "data"
	Ephemeral Kind = "ephemeral"
)

// Kinds lists every kind, in the order in which they are shown.
var Kinds = []Kind{Resource, Data, Ephemeral}

// ParseKind reads a kind as flags and tfmodgen.hcl spell it.
func ParseKind(text string) (Kind, error) {
	for _, kind := range Kinds {
		if text == string(kind) {
			return kind, nil
		}
	}
	return "", fmt.Errorf("%q is not a kind; use resource, data or ephemeral", text)
}

// Folder is the kind's folder under a provider: r, d or e.
func (k Kind) Folder() string { return string(k[:1]) }

// Noun names the kind in a sentence.
func (k Kind) Noun() string {
	switch k {
	case Data:
		return "data source"
	case Ephemeral:
		return "ephemeral resource"
	default:
		return "resource"
	}
}
