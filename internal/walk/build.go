package walk

import (
	"fmt"
	"maps"
	"slices"

	"tfmodgen/internal/config"
	"tfmodgen/internal/schema"
)

// BuildModule builds one module, by those of the rules that match it. The error is a
// *TooNewError if min_terraform rules the module out.
func BuildModule(target Target, blocks []*config.Module) (*Module, error) {
	m, err := readModule(target)
	if err != nil {
		return nil, err
	}
	rules := rulesFor(m, blocks)
	m.applyLearnedRoles(rules)
	if err := m.applyRules(rules); err != nil {
		return nil, err
	}
	m.placeFields()
	m.addLearnedNotes()
	m.addVariables()
	m.addOutputs()
	if err := m.addValidations(rules); err != nil {
		return nil, err
	}
	m.RequiredVersion = m.oldestTerraform()
	if err := m.addIdentity(); err != nil {
		return nil, err
	}
	if err := m.addExample(rules.examples); err != nil {
		return nil, err
	}
	m.meetValidations()
	m.addLearnedProblem()
	return m, nil
}

// readModule gives a module its fields, as the schema alone decides them.
func readModule(target Target) (*Module, error) {
	block, err := target.Provider.Schema.Decode(target.Kind, target.Type)
	if err != nil {
		return nil, err
	}
	reader := fieldReader{style: target.Provider.SingleBlocks}
	m := &Module{Target: target, Docs: block.Docs, Fields: reader.blockFields(block)}
	if reader.err != nil {
		return nil, fmt.Errorf("%s %s: %w", target.Kind.Noun(), target.Type, reader.err)
	}
	if id := Find(m.Fields, "id"); id != nil && isImplicitID(id) {
		id.Role = Hidden
	}
	visit(m.Fields, nil, func(field *Field, path []*Field) bool {
		if reason := whyInexpressible(field); reason != "" && field.IsInput() {
			field.Role, field.inexpressible = Hidden, true
			m.Omissions = append(m.Omissions, Omission{Path: DottedPath(path), Reason: reason})
		}
		// Inside an attribute every name can be spelled, as a quoted key.
		return field.IsInput() && field.Syntax == Block
	})
	return m, nil
}

// isImplicitID recognises the id that the old SDK adds to every type and then refuses as an argument.
func isImplicitID(id *Field) bool {
	return id.Syntax == Attribute && id.Role == Optional && id.Computed && id.Description == ""
}

func whyInexpressible(field *Field) string {
	switch {
	case field.Syntax != Block && !IsIdentifier(field.Name):
		return "an argument's name must be an identifier"
	case field.Syntax == Block && field.Name == "dynamic":
		return `Terraform reads a block named "dynamic" as its own`
	case field.Syntax == Block && field.Nesting == Map:
		return "a dynamic block cannot make blocks that are keyed by a label"
	default:
		return ""
	}
}

// placeFields decides where each value comes from and how it is spelled, once it is settled which fields are inputs.
func (m *Module) placeFields() {
	for _, field := range m.Fields {
		field.Escaped = slices.Contains(metaArguments, field.Name)
	}
	visit(m.Fields, nil, func(field *Field, path []*Field) bool {
		if field.IsInput() && field.WriteOnly && len(path) > 1 {
			visit([]*Field{field}, nil, func(inner *Field, _ []*Field) bool {
				inner.SetApart = true
				return true
			})
			for _, outer := range path[:len(path)-1] {
				outer.HoldsSetApart = true
			}
		}
		return field.IsInput() && !field.WriteOnly
	})
	visit(m.Fields, nil, func(field *Field, path []*Field) bool {
		if field.Syntax == Block {
			field.Iterator = iteratorFor(path)
		}
		return field.Syntax == Block
	})
}

func (m *Module) addIdentity() error {
	if m.Kind != schema.Resource {
		return nil
	}
	identity, err := m.Provider.Schema.Identity(m.Type)
	for _, name := range slices.Sorted(maps.Keys(identity)) {
		if part := identity[name]; part != nil {
			m.Identity = append(m.Identity, IdentityField{Name: name, Required: part.RequiredForImport, Example: identityExample(name, part.IdentityType)})
		}
	}
	return err
}
