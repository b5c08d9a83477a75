package emit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// eachSetField goes through the fields that can have a value from a blueprint or a house rule.
func eachSetField(fields []*model.Field, above string, visit func(path string, field *model.Field)) {
	for _, field := range fields {
		path, written := above+field.Name, field.Binding.Written
		visit(path, field)
		if field.IsOpened() || written == nil && (field.IsInput() || field.Role == model.Derived) {
			eachSetField(field.Fields, path+".", visit)
		}
		if written != nil {
			for _, bodyFields := range written.Bodies {
				eachSetField(bodyFields, path+".", visit)
			}
		}
	}
}

// settingsOf puts into sentences the values that a resource gets from its blueprint and from house rules.
func settingsOf(resource *model.Resource) (settings []string) {
	eachSetField(resource.Fields, "", func(path string, field *model.Field) {
		if value := settingOf(field); value != "" && !slices.Contains(settings, code(path)+value) {
			settings = append(settings, code(path)+value)
		}
	})
	for _, precondition := range resource.Preconditions {
		settings = append(settings, "Its arguments must meet "+code(precondition.Condition.String())+".")
	}
	return settings
}

func settingOf(field *model.Field) string {
	var steps []string
	if written := field.Binding.Written; (written == nil || written.Expr == nil) && !field.IsInput() &&
		field.Value != cty.NilVal && field.Role != model.Hidden {
		steps = append(steps, "always "+shownValue(field))
	}
	for _, expression := range expressionsOf(field) {
		steps = append(steps, code(expression.String()))
	}
	switch {
	case len(steps) == 0:
		return ""
	case field.Role != model.Fixed && isSecret(field):
		return " is made by the module, as a sensitive value."
	}
	return " is " + strings.Join(steps, ", passed as `input` to ") + "."
}

func isSecret(field *model.Field) bool { return field.Sensitive || field.WriteOnly }

// expressionsOf lists the code that makes a field's value, innermost first.
func expressionsOf(field *model.Field) (expressions []tfexpr.Code) {
	if written := field.Binding.Written; written != nil && written.Expr != nil {
		expressions = append(expressions, written.Code)
	}
	for _, expression := range field.Binding.Expressions {
		expressions = append(expressions, expression.Code)
	}
	return expressions
}

// localSettings explains the locals that the settings name. One that only goes into a secret is not shown.
func (r renderer) localSettings() (settings []string) {
	unshown := map[string]tfexpr.Code{}
	for _, local := range r.Locals {
		unshown[local.Name] = local.Code
	}
	if r.Blueprint != nil {
		for _, local := range r.Blueprint.Code.Locals {
			// A blueprint has no JSON files.
			unshown[local.Name] = tfexpr.Code{Expr: local.Expr.(hclsyntax.Expression), File: local.File.Bytes}
		}
	}
	var show func(expression tfexpr.Code)
	show = func(expression tfexpr.Code) {
		for _, reference := range expression.Expr.Variables() {
			name := tfexpr.Referenced(reference, "local")
			if local, isUnshown := unshown[name]; isUnshown {
				delete(unshown, name)
				settings = append(settings, code("local."+name)+" is "+code(local.String())+".")
				show(local)
			}
		}
	}
	for _, resource := range r.WithInputs() {
		eachSetField(resource.Fields, "", func(_ string, field *model.Field) {
			for _, expression := range expressionsOf(field) {
				if !isSecret(field) {
					show(expression)
				}
			}
		})
	}
	return settings
}
