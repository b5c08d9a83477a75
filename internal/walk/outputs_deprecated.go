package walk

import (
	"slices"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
)

// withholdDeprecated takes nested deprecated fields out of the resource's results. Terraform 1.15 warns
// of an output that holds one, even if nobody set it. It marks a set as a whole for what is in its
// elements, so such a set must go too, unless it is under an output that was asked for by name.
// An exposed field stays, with all that it holds and with any set around it.
func (m *builder) withholdDeprecated(named []*config.Rule, exposed map[*model.Field]bool) {
	isExposed := func(field *model.Field) bool { return exposed[field] }
	m.module.Primary.Results = slices.DeleteFunc(m.module.Primary.Results, func(result *model.Output) bool {
		isNamed := slices.ContainsFunc(named, func(rule *config.Rule) bool { return rule.Path == result.Name })
		model.Visit([]*model.Field{result.Field}, func(field *model.Field, _ model.Path) bool {
			isMarked := field.Deprecated || isMarkedSet(field) && !isNamed
			field.Withheld = isMarked && !holds(field, isExposed)
			return !field.Deprecated && !isMarkedSet(field) && !exposed[field]
		})
		return result.Field.Withheld
	})
}

// exposedResult gives the field that an expose rule keeps in a plain module's outputs, or nil. It need not be an input.
// In a blueprint, expose only opens a deprecated input, and must not make every caller warn.
func (m *builder) exposedResult(rule *config.Rule) *model.Field {
	if rule.Action != config.Expose || m.module.Blueprint != nil {
		return nil
	}
	path, found := model.Resolve(m.module.Primary.Fields, rule.Path)
	if found && holds(path[0], isDeprecated) {
		return path.Last()
	}
	return nil
}

func isMarkedSet(field *model.Field) bool {
	return field.Nesting == model.Set && holds(field, isDeprecated)
}

func isDeprecated(field *model.Field) bool { return field.Deprecated }

// holds reports whether the field, or one under it, passes the test.
func holds(field *model.Field, test func(*model.Field) bool) bool {
	return test(field) || slices.ContainsFunc(field.Fields, func(inner *model.Field) bool { return holds(inner, test) })
}
