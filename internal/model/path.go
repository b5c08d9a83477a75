package model

import (
	"slices"
	"strings"

	"tfmodgen/internal/terraform/tfexpr"
)

// Path is nested fields, outermost first.
type Path []*Field

// Last is the field that the path leads to.
func (p Path) Last() *Field { return p[len(p)-1] }

// String joins the names with dots.
func (p Path) String() string {
	names := make([]string, len(p))
	for i, field := range p {
		names[i] = field.Name
	}
	return strings.Join(names, ".")
}

// IsInput reports whether a caller can set every field on the path.
func (p Path) IsInput() bool {
	return len(p) > 0 && !slices.ContainsFunc(p, func(f *Field) bool { return !f.IsInput() })
}

// Resolve follows dotted names. If they lead nowhere, it returns the fields as far as they go.
func Resolve(fields []*Field, dotted string) (path Path, found bool) {
	for name := range strings.SplitSeq(dotted, ".") {
		field := Find(fields, name)
		if field == nil {
			return path, false
		}
		path, fields = append(path, field), field.Fields
	}
	return path, true
}

// Find returns the field of that name among sorted fields, or nil.
func Find(fields []*Field, name string) *Field {
	i, found := slices.BinarySearchFunc(fields, name, func(f *Field, name string) int {
		return strings.Compare(f.Name, name)
	})
	if !found {
		return nil
	}
	return fields[i]
}

// Visit goes through fields from the top down, and below a field only if enter returns true.
// The path ends with the field, and is valid only during the call.
func Visit(fields []*Field, enter func(field *Field, path Path) bool) {
	visit(fields, make(Path, 0, 16), enter)
}

func visit(fields []*Field, above Path, enter func(*Field, Path) bool) {
	for _, field := range fields {
		if path := append(above, field); enter(field, path) { //nolint:gocritic // siblings share one buffer on purpose
			visit(field.Fields, path, enter)
		}
	}
}

// InputNames lists the fields that a caller can set.
func InputNames(fields []*Field) []string {
	var names []string
	for _, field := range fields {
		if field.IsInput() {
			names = append(names, field.Name)
		}
	}
	return names
}

// CanBeTypeKey reports whether an object type with that many keys can have this one.
// `for` cannot come first, so it needs another key in front of it.
func CanBeTypeKey(name string, keys int) bool {
	return tfexpr.IsIdentifier(name) && (name != "for" || keys > 1)
}

// MoveForFromFront keeps an object type from starting with `for`, which HCL would read as a for expression.
func MoveForFromFront[Key any](keys []Key, name func(Key) string) {
	if len(keys) > 1 && name(keys[0]) == "for" {
		keys[0], keys[1] = keys[1], keys[0]
	}
}

// AsInput gives the path by which a caller sets the same field. It differs below an input that has been moved.
func (p Path) AsInput() Path {
	for i, field := range slices.Backward(p) {
		if from := field.Binding.From; from != nil {
			return slices.Concat(from.AsInput(), p[i+1:])
		}
	}
	return p
}
