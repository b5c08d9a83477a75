package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
)

// addBlocks carries out `adds`: the input is a list of blocks that come after the written ones.
func (b *blueprintBuilder) addBlocks(input *config.Input, above model.Path, name string) {
	owner, path := b.sourceOf(input.Adds, above)
	if owner == nil {
		return
	}
	written := path.Last().Binding.Written
	if written == nil || written.Expr != nil {
		b.fail(input.Adds.Range, "No block to add to",
			"The blueprint writes no %q block. Use from, to move that input.", path.Last().Name)
		return
	}
	original, _ := model.Resolve(owner.unwritten, path.String())
	further := copyTree(original[len(original)-1:])[0]
	switch {
	case further.IsSingle() && !written.MayBeNone:
		b.fail(input.Adds.Range, "No room for more blocks", "%s takes only one %q block.", owner.resource.Type,
			further.Name)
		return
	case written.Further != nil:
		b.fail(input.Adds.Range, "Clash of inputs", "%q already adds to these blocks. Keep one input.",
			written.Further.Binding.From)
		return
	case !further.IsInput():
		b.fail(input.Adds.Range, "Not an input", "A caller cannot set %q: %s.", input.Adds.Path, whyNoInput(further))
		return
	}
	hideDeprecated(further, path.Last(), owner.rules)
	further.Value, further.Example, further.NotNull = cty.NilVal, cty.NilVal, false
	written.Further = further
	owner.plain.module.Omissions = slices.DeleteFunc(owner.plain.module.Omissions, func(omission model.Omission) bool {
		return omission.Cause == model.InClosedBlock && strings.HasPrefix(omission.Path, path.String()+".")
	})
	added := *further
	added.Name, added.Binding, added.Role, added.MinItems = name, model.Binding{}, model.Optional, 0
	if !further.IsSingle() {
		added.MaxItems = 0
		added.Description = fmt.Sprintf("More `%s` blocks of `%s`, after the module's own.", further.Name,
			owner.resource.Reference())
	}
	place, _ := b.base.resolve(input.Path)
	if len(place) == 0 || place.Last() != path.Last() || written.Opened {
		b.bindTo(further, &added, input, above)
		return
	}
	// The input has the path of the written blocks, so their field, which would else be no input, stands for it.
	added.Name, added.Binding = further.Name, path.Last().Binding
	*path.Last() = added
	further.Role, further.Binding.From = model.Derived, place
	b.moved = append(b.moved, further)
	for i, field := range place {
		b.reads[field] = place[:i+1]
	}
}

// hideDeprecated hides the deprecated fields in a copy of a block, unless a rule names them in the original.
func hideDeprecated(copied, ruled *model.Field, rules *houseRules) {
	for _, inner := range copied.Fields {
		original := model.Find(ruled.Fields, inner.Name)
		if inner.Deprecated && inner.Role == model.Optional && !rules.reaches(original) {
			inner.Role = model.Hidden
		}
		hideDeprecated(inner, original, rules)
	}
}

// keepUnwritten copies a part's fields before the written ones are marked. The blocks that `adds` allows have them all.
func (b *blueprintBuilder) keepUnwritten(p *part) {
	if slices.ContainsFunc(b.blueprint.Settings.Inputs, func(input *config.Input) bool { return input.Adds != nil }) {
		p.unwritten = copyTree(p.resource.Fields)
	}
}

func copyTree(fields []*model.Field) []*model.Field {
	copies := copyFields(fields)
	for _, field := range copies {
		field.Fields = copyTree(field.Fields)
	}
	return copies
}
