// Package walk turns providers' schemas and the user's settings into the model of each module. It does
// no I/O, and is the only reader of schema flags: every decision about a name or a type is made here, once.
package walk

import (
	"fmt"
	"maps"
	"slices"

	"tfmodgen/internal/config"
	"tfmodgen/internal/example"
	"tfmodgen/internal/model"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/tfexpr"
)

// builder is a module in the making.
type builder struct{ *model.Module }

// ReadDocs returns what the provider says of a type, without building its module.
func ReadDocs(target model.Target) (schema.Docs, error) {
	block, err := target.Provider.Schema.Decode(target.Kind, target.Type)
	if err != nil {
		return schema.Docs{}, err
	}
	return block.Docs, nil
}

// BuildModule builds one module, by those of the rules that match it. The error is a
// *TooNewError if min_terraform rules the module out.
func BuildModule(target model.Target, blocks []*config.Module) (*model.Module, error) {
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
	m.addLearnedRules()
	m.addVariables()
	m.addOutputs()
	if err := m.addValidations(rules); err != nil {
		return nil, err
	}
	m.RequiredVersion = m.oldestTerraform()
	if err := m.addIdentity(); err != nil {
		return nil, err
	}
	if err := m.applyExamples(rules.examples); err != nil {
		return nil, err
	}
	example.Choose(m.Module)
	m.addLearnedProblem()
	m.MismatchedHints = m.mismatchedHints()
	return m.Module, nil
}

// ReadResource returns a type with its fields, before any rule or hint.
func ReadResource(target model.Target) (*model.Resource, error) {
	m, err := readModule(target)
	if err != nil {
		return nil, err
	}
	return m.Resource, nil
}

// readModule gives a module its fields, as the schema alone decides them.
func readModule(target model.Target) (*builder, error) {
	block, err := target.Provider.Schema.Decode(target.Kind, target.Type)
	if err != nil {
		return nil, err
	}
	reader := fieldReader{style: target.Provider.SingleBlocks}
	resource := &model.Resource{Target: target, Docs: block.Docs, Label: model.Label, Fields: reader.blockFields(block)}
	m := &builder{&model.Module{Resource: resource, Resources: []*model.Resource{resource}}}
	if reader.err != nil {
		return nil, fmt.Errorf("%s %s: %w", target.Kind.Noun(), target.Type, reader.err)
	}
	addPageText(m.Fields, "", target.Described())
	if id := model.Find(m.Fields, "id"); id != nil && isImplicitID(id) {
		id.Role = model.Hidden
	}
	model.Visit(m.Fields, func(field *model.Field, path model.Path) bool {
		if reason := whyInexpressible(field); reason != "" && field.IsInput() {
			field.Role, field.Inexpressible = model.Hidden, true
			m.Omissions = append(m.Omissions, model.Omission{Path: path.String(), Cause: model.Inexpressible, Reason: reason})
		}
		// Inside an attribute every name can be spelled, as a quoted key.
		return field.IsInput() && field.Syntax == model.Block
	})
	return m, nil
}

// isImplicitID recognises the id that the old SDK adds to every type and then refuses as an argument.
func isImplicitID(id *model.Field) bool {
	return id.Syntax == model.Attribute && id.Role == model.Optional && id.Computed && id.Description == ""
}

func whyInexpressible(field *model.Field) string {
	switch {
	case field.Syntax != model.Block && !tfexpr.IsIdentifier(field.Name):
		return "an argument's name must be an identifier"
	case field.Syntax == model.Block && field.Name == "dynamic":
		return `Terraform reads a block named "dynamic" as its own`
	case field.Syntax == model.Block && field.Nesting == model.Map:
		return "a dynamic block cannot make blocks that are keyed by a label"
	default:
		return ""
	}
}

// placeFields decides where each value comes from and how it is spelled, once it is settled which fields are inputs.
func (m *builder) placeFields() {
	for _, field := range m.Fields {
		field.Escaped = slices.Contains(metaArguments, field.Name)
	}
	model.Visit(m.Fields, func(field *model.Field, path model.Path) bool {
		if field.IsInput() && field.WriteOnly && len(path) > 1 {
			model.Visit([]*model.Field{field}, func(inner *model.Field, _ model.Path) bool {
				inner.NestedWriteOnly = true
				return true
			})
			for _, outer := range path[:len(path)-1] {
				outer.HoldsWriteOnly = true
			}
		}
		return field.IsInput() && !field.WriteOnly
	})
	model.Visit(m.Fields, func(field *model.Field, path model.Path) bool {
		if field.Syntax == model.Block {
			field.Iterator = iteratorFor(path)
		}
		return field.Syntax == model.Block
	})
}

func (m *builder) addIdentity() error {
	if m.Kind != schema.Resource {
		return nil
	}
	identity, err := m.Provider.Schema.Identity(m.Type)
	for _, name := range slices.Sorted(maps.Keys(identity)) {
		if part := identity[name]; part != nil {
			m.Identity = append(m.Identity, model.IdentityField{Name: name, Required: part.RequiredForImport, Example: example.Identity(name, part.IdentityType)})
		}
	}
	return err
}
