package walk

import (
	"slices"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
)

// withholdDeprecated takes nested deprecated fields out of the resource's results. Terraform 1.15 warns
// of an output that holds one, even if nobody set it. It marks a set as a whole for what is in its
// elements, so such a set must go too, unless it is under an output that was asked for by name.
func (m *builder) withholdDeprecated(named []*config.Rule) {
	m.Results = slices.DeleteFunc(m.Results, func(result *model.Output) bool {
		isNamed := slices.ContainsFunc(named, func(rule *config.Rule) bool { return rule.Path == result.Name })
		model.Visit([]*model.Field{result.Field}, func(field *model.Field, _ model.Path) bool {
			isMarkedSet := field.Nesting == model.Set && holdsDeprecated(field)
			field.Withheld = field.Deprecated || isMarkedSet && !isNamed
			return !field.Withheld && !isMarkedSet
		})
		return result.Field.Withheld
	})
}

func holdsDeprecated(field *model.Field) bool {
	return field.Deprecated || slices.ContainsFunc(field.Fields, holdsDeprecated)
}
