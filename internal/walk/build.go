package walk

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/example"
	"tfmodgen/internal/walk/fieldtree"
)

// builder holds a module while its fields, variables and outputs are being decided.
type builder struct {
	module *model.Module
	roots  []*root
	names  *namer // of the variables
	// locals holds those of house rules and of a blueprint.
	locals map[string]hcl.Expression
}

func newBuilder(module *model.Module) *builder {
	return &builder{module: module, locals: map[string]hcl.Expression{}}
}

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
	m, rules, err := readRuled(target, blocks)
	if err != nil {
		return nil, err
	}
	m.placeFields()
	m.addLearnedRules()
	m.addVariables()
	m.addOutputs(rules.outputs, rules.exposed)
	if err := m.addValidations(rules); err != nil {
		return nil, err
	}
	m.module.RequiredVersion = m.oldestTerraform()
	if err := m.addIdentity(); err != nil {
		return nil, err
	}
	example.Choose(m.module)
	addLearnedProblem(m.module)
	m.module.MismatchedHints = m.mismatchedHints()
	return m.module, nil
}

// readRuled gives a module its fields, as the schema, the hints and the house rules decide them.
func readRuled(target model.Target, blocks []*config.Module) (*builder, *houseRules, error) {
	m, err := readModule(target)
	if err != nil {
		return nil, nil, err
	}
	rules := rulesFor(m, blocks)
	m.applyLearnedRoles(rules)
	if err := m.applyRules(rules); err != nil {
		return nil, nil, err
	}
	return m, rules, m.applyExamples(rules.examples)
}

// ReadResource returns a type with its fields, before any rule or hint.
func ReadResource(target model.Target) (*model.Resource, error) {
	m, err := readModule(target)
	if err != nil {
		return nil, err
	}
	return m.module.Primary, nil
}

// readModule gives a module its fields, as the schema alone decides them.
func readModule(target model.Target) (*builder, error) {
	block, err := target.Provider.Schema.Decode(target.Kind, target.Type)
	if err != nil {
		return nil, err
	}
	fields, err := fieldtree.Read(block, target.Provider.SingleBlocks)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", target.Kind.Noun(), target.Type, err)
	}
	resource := &model.Resource{Target: target, Docs: block.Docs, Label: model.Label, Fields: fields}
	m := newBuilder(&model.Module{Primary: resource, Resources: []*model.Resource{resource}})
	m.roots = m.nameFields(addrs.ReservedVariables())
	addPageText(m.module.Primary.Fields, "", target.Described())
	if id := model.Find(m.module.Primary.Fields, "id"); id != nil && isImplicitID(id) {
		id.Role = model.Hidden
	}
	model.Visit(m.module.Primary.Fields, func(field *model.Field, path model.Path) bool {
		if reason := whyInexpressible(field); reason != "" && field.IsInput() {
			field.Role, field.Inexpressible = model.Hidden, true
			m.module.Omissions = append(m.module.Omissions,
				model.Omission{Path: path.String(), Cause: model.Inexpressible, Reason: reason})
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

func (m *builder) addIdentity() error {
	if m.module.Primary.Kind != schema.Resource {
		return nil
	}
	identity, err := m.module.Primary.Provider.Schema.Identity(m.module.Primary.Type)
	for _, name := range slices.Sorted(maps.Keys(identity)) {
		if part := identity[name]; part != nil {
			m.module.Primary.Identity = append(m.module.Primary.Identity,
				model.IdentityField{Name: name, Required: part.RequiredForImport,
					Example: example.Identity(name, part.IdentityType)})
		}
	}
	return err
}
