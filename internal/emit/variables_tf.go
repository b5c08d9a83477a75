package emit

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

func (r renderer) variables(file *body) {
	for _, variable := range r.Variables {
		if variable.Declaration == nil {
			file.block("variable", variable.Name).variable(variable)
		} else if !variable.IsWritten {
			file.declaredVariable(variable.Declaration)
		}
	}
}

// declaredVariable copies a house rule's block, and gives it the description that tflint wants if it has none.
func (b *body) declaredVariable(declaration *config.Variable) {
	file, _ := hclwrite.ParseConfig([]byte(declaration.Text+"\n"), "", hcl.InitialPos) // parsed once already
	block := file.Body().Blocks()[0]
	if declaration.Description == "" {
		described := writtenBody(block)
		described.gapWanted = false
		described.set("description", `"Read by a house rule."`)
	}
	b.gap()
	b.startItem()
	b.AppendBlock(block)
}

func (b *body) variable(variable *model.Variable) {
	b.set("description", tfexpr.Quote(variable.Description))
	constraint, _ := tokens{}.variableType(variable, "")
	b.setTokens("type", constraint)
	if !variable.Required() {
		b.setValue("default", variable.Default)
	}
	if !variable.Nullable() {
		b.set("nullable", "false")
	}
	if variable.Sensitive {
		b.set("sensitive", "true")
	}
	if variable.Ephemeral {
		b.set("ephemeral", "true")
	}
	for _, limit := range variable.Limits {
		b.validation(tokens{}.text(limitCondition(variableOrigin(variable), limit, 0)),
			tokens{}.text(tfexpr.Quote(limitMessage(variable, limit))))
	}
	for _, validation := range variable.Validations {
		condition := validation.ConditionText
		if validation.SkipNull {
			condition = "var." + variable.Name + " == null ? true : (" + condition + ")"
		}
		b.validation(parsed(condition), parsed(validation.MessageText))
	}
}

func (b *body) validation(condition, message tokens) {
	validation := b.block("validation")
	validation.setTokens("condition", condition)
	validation.setTokens("error_message", message)
}

// limitCondition goes down the limit's path from the field at depth. Nulls are
// guarded with a conditional, since || does not short-circuit before Terraform 1.12.
func limitCondition(from origin, limit model.Limit, depth int) string {
	field := limit.Path[depth]
	var condition string
	switch {
	case depth < len(limit.Path)-1 && field.Shape == model.Object:
		condition = limitCondition(from.field(limit.Path[depth+1]), limit, depth+1)
	case depth < len(limit.Path)-1:
		item := fmt.Sprint("v", depth+1)
		inner := limitCondition(from.element(field, item, "").field(limit.Path[depth+1]), limit, depth+1)
		condition = "alltrue([for " + item + " in " + from.expr + " : " + inner + "])"
	case limit.NotNull:
		return from.expr + " != null"
	default:
		condition = lengthCondition("length("+from.expr+")", limit)
		if !from.notNull && field.Role == model.Required {
			return from.expr + " == null ? false : " + condition
		}
	}
	if from.notNull {
		return condition
	}
	return from.expr + " == null ? true : " + condition
}

func lengthCondition(length string, limit model.Limit) string {
	switch {
	case limit.MinItems == limit.MaxItems:
		return fmt.Sprintf("%s == %d", length, limit.MinItems)
	case limit.MaxItems == 0:
		return fmt.Sprintf("%s >= %d", length, limit.MinItems)
	case limit.MinItems == 0:
		return fmt.Sprintf("%s <= %d", length, limit.MaxItems)
	default:
		return fmt.Sprintf("%s >= %d && %s <= %d", length, limit.MinItems, length, limit.MaxItems)
	}
}

func limitMessage(variable *model.Variable, limit model.Limit) string {
	path := variable.Name
	if len(limit.Path) > 1 {
		path += "." + limit.Path[1:].String()
	}
	if limit.NotNull {
		return "The value of " + path + " must not be null."
	}
	return "The value of " + path + " must have " + itemRange(limit.MinItems, limit.MaxItems) + "."
}

// itemRange puts a minimum and a maximum, of which one may be 0 for none, into words.
func itemRange(least, most int) string {
	noun := "items"
	if max(least, most) == 1 {
		noun = "item"
	}
	switch {
	case least == most:
		return fmt.Sprintf("exactly %d %s", least, noun)
	case most == 0:
		return fmt.Sprintf("at least %d %s", least, noun)
	case least == 0:
		return fmt.Sprintf("at most %d %s", most, noun)
	default:
		return fmt.Sprintf("%d to %d %s", least, most, noun)
	}
}
