package walk

import (
	"slices"
	"strings"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// root is a top-level field with the name of its variable. If the field ends up as no input, no variable is made.
type root struct {
	name  string
	field *model.Field
	// declaration is set for a variable that a person wrote, and isWritten if that was in the blueprint's own files.
	declaration *config.Variable
	isWritten   bool
}

// nameFields names the top-level fields of the module's primary resource.
func (m *builder) nameFields(reserved []string) []*root {
	m.names = newNamer(m.module.Primary.Type, m.module.Primary.Fields, reserved)
	roots := make([]*root, len(m.module.Primary.Fields))
	for i, field := range m.module.Primary.Fields {
		roots[i] = &root{name: field.Name, field: field}
		if !tfexpr.IsIdentifier(field.Name) || slices.Contains(reserved, field.Name) {
			roots[i].name = m.names.fresh(field.Name)
		}
	}
	return roots
}

func (m *builder) root(name string) *root {
	if i := slices.IndexFunc(m.roots, func(r *root) bool { return r.name == name }); i >= 0 {
		return m.roots[i]
	}
	return nil
}

func (m *builder) rootOf(field *model.Field) *root {
	return m.roots[slices.IndexFunc(m.roots, func(r *root) bool { return r.field == field })]
}

func (m *builder) isDeclared(field *model.Field) bool {
	return slices.ContainsFunc(m.roots, func(r *root) bool { return r.field == field && r.declaration != nil })
}

func (m *builder) inputNames() (names []string) {
	for _, r := range m.roots {
		if r.field.IsInput() {
			names = append(names, r.name)
		}
	}
	return names
}

// visitInputs is model.Visit for the fields of the variables that are generated.
func (m *builder) visitInputs(enter func(*model.Field, model.Path) bool) {
	var fields []*model.Field
	for _, r := range m.roots {
		if r.declaration == nil {
			fields = append(fields, r.field)
		}
	}
	model.Visit(fields, enter)
}

// resolve follows a dotted path to something that the raw type lets one set. If there is no such thing, it returns
// the fields as far as the path goes. A path starts with a variable's name, or with the schema's where that differs.
func (m *builder) resolve(dotted string) (path model.Path, found bool) {
	first, rest, goesOn := strings.Cut(dotted, ".")
	top := model.Find(m.module.Primary.Fields, first)
	if r := m.root(first); r != nil {
		top = r.field
	}
	if top == nil {
		return nil, false
	}
	found = true
	if goesOn {
		path, found = model.Resolve(top.Fields, rest)
	}
	path = append(model.Path{top}, path...)
	if i := slices.IndexFunc(path, func(f *model.Field) bool {
		return f.Role == model.ReadOnly || f.Inexpressible
	}); i >= 0 {
		return path[:i], false
	}
	return path, found
}
