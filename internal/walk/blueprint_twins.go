package walk

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk/counts"
)

// A twin is a resource of the primary's type that is made only when the primary is not. Modules have them because a
// lifecycle block cannot depend on a variable. A twin takes the top-level inputs, and gives the top-level outputs.

// findTwins marks the twins. A resource stays a member if the code reads the variable that it would have as one.
func (b *blueprintBuilder) findTwins() {
	alike := []*part{b.primary}
	for _, p := range b.members() {
		if p.resource.Kind != schema.Resource || p.resource.Type != b.module.Primary.Type ||
			p.resource.Instances != model.AtMostOne || b.module.Primary.Instances != model.AtMostOne {
			continue
		}
		isRead := b.base.root(p.name) == nil && b.variableReads[p.name] != nil ||
			b.variableReads[p.name+settingsSuffix] != nil
		mayCoexist := func(other *part) bool {
			return !counts.AreExclusive(b.locals, b.textOf, p.resource.Written.Repetition().Expr,
				other.resource.Written.Repetition().Expr)
		}
		if !isRead && !slices.ContainsFunc(alike, mayCoexist) {
			p.isTwin, alike, b.module.Primary.Twins = true, append(alike, p), append(b.module.Primary.Twins, p.resource)
		}
	}
}

func (b *blueprintBuilder) textOf(expr hcl.Expression) string {
	place := expr.Range()
	for _, file := range b.blueprint.Code.Files {
		if file.Path == place.Filename {
			return string(place.SliceBytes(file.Bytes))
		}
	}
	return place.String()
}

// keepTwinInputs keeps an input for each field that the primary writes and a twin leaves open.
func (b *blueprintBuilder) keepTwinInputs() {
	for _, twin := range b.module.Primary.Twins {
		for i, field := range b.module.Primary.Fields {
			hasVariable := slices.ContainsFunc(b.base.roots, func(r *root) bool { return r.field == field })
			if hasVariable {
				b.keepTwinInput(model.Path{field}, twin.Fields[i], twin)
			} else if twin.Fields[i].Binding.Written == nil {
				b.note(closeInput(twin.Fields[i]), twin.Written.DefRange)
			}
		}
	}
}

func (b *blueprintBuilder) keepTwinInput(path model.Path, theirs *model.Field, twin *model.Resource) {
	own := path.Last()
	isWrittenWhole := func(field *model.Field) bool { return field.Binding.Written != nil && !field.IsOpened() }
	switch {
	case isWrittenWhole(theirs) || !theirs.IsInput():
	case own.IsOpened() != theirs.IsOpened():
		b.fail(twin.Written.DefRange, "Twins differ",
			"%s and %s take the same inputs, since only one of them is ever made, but they write the %q block in "+
				"different ways. Write it once in both, or in neither.", b.module.Primary.Reference(), twin.Reference(), path)
	case own.IsOpened():
		for i, inner := range own.Fields {
			b.keepTwinInput(append(slices.Clip(path), inner), theirs.Fields[i], twin)
		}
	case isWrittenWhole(own):
		for i := range path {
			b.reads[path[i]] = path[:i+1]
		}
	}
}

// bindTwin gives a twin's fields the primary's variables, except for the fields that the twin sets itself.
func bindTwin(theirs, own []*model.Field) {
	for i, field := range theirs {
		primary := own[i]
		switch {
		case field.Binding.Written != nil && !field.IsOpened():
			field.Role = model.Derived
		case field.IsInput() || primary.Binding.Written == nil:
			binding := primary.Binding
			binding.Written = field.Binding.Written
			binding.Expressions, binding.Sensitive = field.Binding.Expressions, field.Binding.Sensitive
			field.Role, field.Value, field.Binding = primary.Role, primary.Value, binding
			field.NestedWriteOnly, field.HoldsWriteOnly = primary.NestedWriteOnly, primary.HoldsWriteOnly
			field.Iterator = primary.Iterator
			bindTwin(field.Fields, primary.Fields)
		}
	}
}
