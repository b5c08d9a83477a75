package wiring

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/load"
)

// metaArguments gives the text of the meta-arguments that leave a plan with no other change as it is. They say when and
// how a later change is made. A resource also waits for all that the calls around it wait for.
func (f *frame) metaArguments(address string) map[string]string {
	texts := map[string]string{}
	if f.caller != nil {
		texts = f.caller.metaArguments(f.address.Last().Block)
	}
	for _, block := range f.blocks[address] {
		if waits := block.Attributes["depends_on"]; waits != nil {
			texts["depends_on"] += f.written(block.File, waits.Expr.Range()).Name
		}
		f.addMetaBlocks(texts, block.File, nested(block.Syntax, "provisioner", "connection"))
		for _, lifecycle := range nested(block.Syntax, "lifecycle") {
			f.addMetaBlocks(texts, block.File, nested(lifecycle, "action_trigger"))
			for _, name := range []string{"create_before_destroy", "prevent_destroy"} {
				if setting := lifecycle.Body.Attributes[name]; setting != nil {
					texts[name] = f.written(block.File, setting.Expr.Range()).Name
				}
			}
		}
	}
	maps.DeleteFunc(texts, func(_, text string) bool { return text == "false" })
	return texts
}

func (f *frame) addMetaBlocks(texts map[string]string, file *load.File, blocks []*hclsyntax.Block) {
	for _, block := range blocks {
		texts[block.Type] += f.written(file, block.Range()).Name
	}
}

// ChangedMetaArguments names those that a resource in both modules writes differently, in order.
func (p *Pair) ChangedMetaArguments() []string {
	names := slices.Concat(slices.Collect(maps.Keys(p.Old.meta)), slices.Collect(maps.Keys(p.New.meta)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return p.Old.meta[name] == p.New.meta[name] })
}
