package walk

import (
	"slices"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// addResults lists what a blueprint gives back of a member.
func (m *builder) addResults() {
	m.listResults()
	m.withholdDeprecated(nil, nil)
}

// listResults lists what can be read of the resource, and returns the namer that has set those names aside.
func (m *builder) listResults() *namer {
	names := newNamer(m.module.Primary.Type, m.module.Primary.Fields, nil)
	for _, field := range m.module.Primary.Fields {
		// Reading a deprecated field warns, and the other two never hold a result.
		if field.Deprecated || field.WriteOnly || field.Name == "timeouts" {
			continue
		}
		name := field.Name
		if !tfexpr.IsIdentifier(name) {
			name = names.fresh(name)
		}
		m.module.Primary.Results = append(m.module.Primary.Results, &model.Output{Name: name, Field: field,
			Description: m.describeOutput(field), Sensitive: field.HoldsSensitive()})
	}
	return names
}

func (m *builder) addOutputs(choice *config.Outputs, exposed map[*model.Field]bool) {
	m.module.AllOutputs = m.listResults().fresh(model.Label)
	m.withholdDeprecated(choice.Names, exposed)
	m.module.Outputs = slices.DeleteFunc(slices.Clone(m.module.Primary.Results), func(output *model.Output) bool {
		return !isChosen(output, choice)
	})
	m.module.ResultsLocal = m.freeLocal(model.Label)
	if m.module.Primary.Deprecated && m.module.Primary.Instances == model.One {
		m.module.DeprecatedLocal = m.freeLocal("deprecated")
	}
}

func (m *builder) freeLocal(name string) string {
	for m.locals[name] != nil {
		name += "_results"
	}
	return name
}

func isChosen(output *model.Output, choice *config.Outputs) bool {
	if choice.ReadOnly {
		return output.Field.Role == model.ReadOnly || output.Name == "id"
	}
	return choice.All || slices.ContainsFunc(choice.Names, func(rule *config.Rule) bool {
		return rule.Path == output.Name
	})
}

func (m *builder) checkOutput(name string) *pathProblem {
	if m.module.Primary.Results == nil {
		m.listResults()
	}
	return missingOutput(m.module.Primary.Type, name, m.module.Primary.Results)
}

func missingOutput(module, name string, outputs []*model.Output) *pathProblem {
	names := []string{model.Label}
	for _, output := range outputs {
		names = append(names, output.Name)
	}
	if slices.Contains(names, name) {
		return nil
	}
	return &pathProblem{module + " has no output " + tfexpr.Quote(name) + ".", suggest.Sentence(name, names)}
}
