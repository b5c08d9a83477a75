package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
)

var instanceShapes = map[model.Instances]model.Shape{model.One: model.Object, model.AtMostOne: model.Object,
	model.Counted: model.List, model.Keyed: model.Map}

// addBlueprintOutputs gives the primary's outputs, one for each member, and those that are written, which win.
func (b *blueprintBuilder) addBlueprintOutputs(choice *config.Outputs) {
	b.base.addOutputs(choice, nil)
	for _, twin := range b.module.Primary.Twins {
		for _, result := range b.module.Primary.Results {
			result.Sensitive = result.Sensitive || model.Find(twin.Fields, result.Field.Name).HoldsSensitive()
		}
	}
	offered := slices.Clone(b.module.Primary.Results)
	for _, p := range b.membersAndTwins() {
		output := memberOutput(p)
		// The name is chosen by the primary's read-only attributes alone, so that `outputs` renames nothing.
		output.Name = p.name
		if i := slices.IndexFunc(b.module.Primary.Results, func(o *model.Output) bool {
			return o.Name == output.Name
		}); output.Name == b.module.AllOutputs ||
			i >= 0 && isChosen(b.module.Primary.Results[i], &config.Outputs{ReadOnly: true}) {
			output.Name = p.resource.Type + "_" + p.resource.Label
		}
		for _, output := range withSecretsApart(output) {
			b.module.Outputs = slices.DeleteFunc(b.module.Outputs, func(o *model.Output) bool { return o.Name == output.Name })
			offered = append(offered, output)
			if choice.ReadOnly || isChosen(output, choice) {
				b.module.Outputs = append(b.module.Outputs, output)
			}
		}
	}
	for _, block := range b.blueprint.Code.Outputs {
		output := writtenOutput(block)
		b.module.Outputs = append(slices.DeleteFunc(b.module.Outputs, func(o *model.Output) bool {
			return o.Name == block.Name
		}), output)
		offered = append(offered, output)
		if block.Name == b.module.AllOutputs {
			b.module.AllOutputs = ""
		}
	}
	slices.SortFunc(b.module.Outputs, func(x, y *model.Output) int { return strings.Compare(x.Name, y.Name) })
	for _, rule := range choice.Names {
		if problem := missingOutput(b.module.Name(), rule.Path, offered); problem != nil {
			b.fail(rule.Range, "Unknown output", "%s", problem)
		}
	}
}

func memberOutput(p *part) *model.Output {
	if p.resource.Called != nil {
		// An ephemeral output would make the member's whole output so, and reading a deprecated one warns.
		p.resource.Results = slices.DeleteFunc(p.resource.Results, func(o *model.Output) bool {
			return o.Ephemeral || o.Field.Deprecated
		})
	} else {
		p.plain.addResults()
	}
	shape := instanceShapes[p.resource.Instances]
	field := &model.Field{Name: p.name, Syntax: model.NestedAttribute, Nesting: shape, Shape: shape}
	for _, result := range p.resource.Results {
		field.Fields = append(field.Fields, result.Field)
	}
	description := map[model.Instances]string{
		model.One: "The attributes of `%s`.", model.AtMostOne: "The attributes of `%s`, or null if it is not made.",
		model.Counted: "The attributes of each `%s`, in order.", model.Keyed: "The attributes of each `%s`, by key.",
	}[p.resource.Instances]
	return &model.Output{Field: field, Member: p.resource, Description: fmt.Sprintf(description, p.resource.Reference()),
		Sensitive: field.HoldsSensitive()}
}

// sensitiveSuffix ends the name of the output that holds a member's secrets too.
const sensitiveSuffix = "_sensitive"

// withSecretsApart makes two outputs of a member's sensitive one, so that its id can be read with no mark. One would
// not do: a root module, as under Terragrunt, must mark a whole output if any value in it is sensitive.
func withSecretsApart(whole *model.Output) []*model.Output {
	isSecret := func(result *model.Output) bool { return result.Field.HoldsSensitive() }
	member := *whole.Member
	member.Results = slices.DeleteFunc(slices.Clone(member.Results), isSecret)
	if !whole.Sensitive || len(member.Results) == 0 {
		return []*model.Output{whole}
	}
	field := *whole.Field
	field.Fields = slices.DeleteFunc(slices.Clone(field.Fields), (*model.Field).HoldsSensitive)
	plain := &model.Output{Name: whole.Name, Field: &field, Member: &member}
	whole.Name += sensitiveSuffix
	plain.Description = whole.Description + " The sensitive ones are only in `" + whole.Name + "`."
	return []*model.Output{plain, whole}
}

func writtenOutput(block *load.Block) *model.Output {
	isTrue := func(name string) bool {
		return block.Attributes[name] != nil && hcl.ExprAsKeyword(block.Attributes[name].Expr) == "true"
	}
	description, _ := block.Literal("description")
	field := &model.Field{Name: block.Name, Type: cty.DynamicPseudoType, AnyType: true}
	field.DeprecationMessage, field.Deprecated = block.Literal("deprecated")
	return &model.Output{
		Name: block.Name, Field: field,
		Description: description, Sensitive: isTrue("sensitive"), Ephemeral: isTrue("ephemeral"), IsWritten: true,
	}
}
