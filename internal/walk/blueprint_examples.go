package walk

import (
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk/example"
)

// softenTypeExample keeps the example that house rules give a type from adding to one that the blueprint has
// chosen itself. It then only supplies the values that the resource needs.
func (b *blueprintBuilder) softenTypeExample(p *part) {
	if len(p.rules.examples) == 0 || len(b.blueprint.Settings.Rules.Example) == 0 && b.module.WrittenExamples() == nil {
		return
	}
	p.resource.PlainExample = example.Arguments(p.plain.module, p.resource.Hints())
	for _, rule := range p.rules.examples {
		if path, found := p.plain.resolve(rule.Path); found && !p.plain.isDeclared(path[0]) {
			path.Last().Example = cty.NilVal
		}
	}
}

// addExampleBlocks passes over a type that no schema has, which is for verify to report.
func (b *blueprintBuilder) addExampleBlocks() {
	isSeen := map[model.Target]bool{}
	for _, name := range b.module.WrittenExamples() {
		for _, block := range example.WrittenBlocks(b.module, name) {
			for _, requirement := range b.blueprint.Requirements {
				if len(block.Labels) != 2 || requirement.Provider == nil {
					continue
				}
				target := model.Target{
					Provider: requirement.Provider,
					Kind:     schema.Kind(block.Type),
					Type:     block.Labels[0],
				}
				if isSeen[target] || !target.Provider.Schema.Has(target.Kind, target.Type) {
					continue
				}
				isSeen[target] = true
				if resource, err := ReadResource(target); err == nil {
					b.blueprint.ExampleBlocks = append(b.blueprint.ExampleBlocks, resource)
				}
			}
		}
	}
}
