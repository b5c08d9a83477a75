package walk

import (
	"slices"
	"strings"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// hasInputs reports whether a block is a resource, a call, or a data source that `open` names.
func (b *blueprintBuilder) hasInputs(p *part) bool {
	return p.resource.Kind == schema.Resource || p.resource.Called != nil || b.isInOpen(p.resource.Reference())
}

func (b *blueprintBuilder) isInOpen(address string) bool {
	return slices.ContainsFunc(b.blueprint.Settings.Open, func(rule *config.Rule) bool { return rule.Path == address })
}

// checkOpen refuses an entry of `open` that has opened nothing.
func (b *blueprintBuilder) checkOpen() {
	if len(b.blueprint.Settings.Open) == 0 {
		return
	}
	addresses := b.openable()
	for _, rule := range b.blueprint.Settings.Open {
		if slices.Contains(addresses, rule.Path) {
			continue
		}
		isAround := func(address string) bool {
			return strings.HasPrefix(rule.Path, address+".") && !b.isInOpen(address)
		}
		if i := slices.IndexFunc(addresses, isAround); i >= 0 {
			b.fail(rule.Range, "Inside a closed block", "Name %q in open too.", addresses[i])
			continue
		}
		b.fail(rule.Range, "Nothing to open",
			`%q is no data source, and no block that is written as dynamic or more than once. Write "data.TYPE.LABEL" `+
				`or "TYPE.LABEL.BLOCK".%s`, rule.Path, suggest.Sentence(rule.Path, addresses))
	}
}

// openable lists the addresses that `open` takes.
func (b *blueprintBuilder) openable() (addresses []string) {
	for _, p := range b.parts {
		// A data source inside a check block cannot be read by an output.
		if p.resource.Kind == schema.Data && slices.Contains(p.resource.Written.File.Syntax.Blocks,
			p.resource.Written.Syntax) {
			addresses = append(addresses, p.resource.Reference())
		}
		if !b.hasInputs(p) {
			continue
		}
		model.Visit(p.resource.Fields, func(field *model.Field, path model.Path) bool {
			written := field.Binding.Written
			if written != nil && written.IsRepeated && field.Syntax == model.Block && field.IsInput() {
				addresses = append(addresses, p.resource.Reference()+"."+path.String())
			}
			return field.IsOpened()
		})
	}
	return addresses
}
