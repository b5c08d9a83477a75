package walk

import (
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/walk/example"
)

// softenTypeExample keeps the example that house rules give a type from adding to one that the blueprint has
// chosen itself. It then only supplies the values that the resource needs.
func (b *blueprintBuilder) softenTypeExample(p *part) {
	if len(p.rules.examples) == 0 || len(b.blueprint.Rules.Example) == 0 && b.module.WrittenExamples() == nil {
		return
	}
	p.resource.PlainExample = example.Arguments(p.plain.module, p.resource.Hints())
	for _, rule := range p.rules.examples {
		if path, found := p.plain.resolve(rule.Path); found && !p.plain.isDeclared(path[0]) {
			path.Last().Example = cty.NilVal
		}
	}
}
