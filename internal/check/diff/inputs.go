package diff

import (
	"fmt"

	"tfmodgen/internal/model"
)

// variablePair is a variable in the old and the new module.
type variablePair struct{ old, now *model.Variable }

func (c *comparison) variables(old, now *model.Module) {
	root := wholeOf(old, Input)
	pair(old.Variables, now.Variables, variableName, func(name string, before, after *model.Variable) {
		switch {
		case before == nil:
			c.inputAdded(root.into(name, nil), after.Field, after.Required())
		case after == nil:
			c.inputRemoved(root.into(name, before.Field), model.Find(now.Primary.Fields, before.Field.Name))
		default:
			at := root.into(name, before.Field)
			c.ephemerality(at, variablePair{before, after})
			c.input(at, variablePair{before, after}, before.Field, after.Field)
		}
	})
}

func (c *comparison) ephemerality(at place, in variablePair) {
	if in.now.Ephemeral && !in.old.Ephemeral {
		c.add(at, in.now.Field, NowEphemeral, false, "now write-only")
	} else if in.old.Ephemeral && !in.now.Ephemeral {
		c.add(at, in.now.Field, NotEphemeral, true, "no longer takes ephemeral values")
	}
}

func (c *comparison) inputAdded(at place, now *model.Field, required bool) *Change {
	if required {
		return c.add(at, now, Added, true, "added, and required")
	}
	return c.add(at, now, Added, false, "added")
}

// inputRemoved takes the field of that name that the type still has, if any.
func (c *comparison) inputRemoved(at place, remains *model.Field) {
	message := "removed"
	switch {
	case remains == nil:
	case remains.Role == model.ReadOnly:
		message = "removed: it is now read-only"
	case remains.WriteOnly && remains.Role == model.Hidden:
		message = "removed: it is now write-only, which min_terraform rules out"
	case remains.Deprecated && remains.Role == model.Hidden:
		message = "removed: it is now deprecated; name it in expose to keep it"
	case remains.NestedWriteOnly:
		message = "moved to the _write_only variable: it is now write-only"
	}
	c.add(at, nil, Removed, true, message)
}

// isRequired is false for the objects that lead to a companion's write-only leaves, whatever they are in the main
// variable.
func isRequired(variable *model.Variable, field *model.Field) bool {
	return field.Role == model.Required && (!variable.IsCompanion || field.NestedWriteOnly)
}

func (c *comparison) input(at place, in variablePair, old, now *model.Field) {
	c.inputItself(at, in, old, now)
	if old.Shape == model.Plain || now.Shape == model.Plain {
		return
	}
	pair(in.old.KeysInside(old), in.now.KeysInside(now), fieldName, func(name string, before, after *model.Field) {
		switch inner := at.into(name, before); {
		case before == nil:
			c.inputAdded(inner, after, isRequired(in.now, after))
		case after == nil:
			c.inputRemoved(inner, model.Find(now.Fields, name))
		default:
			c.input(inner, in, before, after)
		}
	})
}

// inputItself compares an input without the keys inside it.
func (c *comparison) inputItself(at place, in variablePair, old, now *model.Field) {
	c.docs(at, old.Docs, now.Docs)
	wasRequired, required := isRequired(in.old, old), isRequired(in.now, now)
	if required && !wasRequired {
		c.add(at, now, NowRequired, true, "now required")
	} else if wasRequired && !required {
		c.add(at, now, NowOptional, false, "now optional")
	}
	if now.Sensitive && !old.Sensitive {
		c.add(at, now, NowSensitive, false, "now sensitive")
	} else if old.Sensitive && !now.Sensitive {
		c.add(at, now, NotSensitive, false, "no longer sensitive")
	}

	if old.Shape == model.Plain || now.Shape == model.Plain {
		if before, after := describe(old, old.Shape), describe(now, now.Shape); old.Shape != now.Shape ||
			!old.Type.Equals(now.Type) {
			accepts := now.Shape == model.Plain &&
				(now.Type.Equals(anyType) || old.Shape == model.Plain && converts(old.Type, now.Type))
			c.add(at, now, TypeChanged, !accepts, changed(before, after))
		}
		return
	}
	if old.Shape != now.Shape {
		c.add(at, now, ShapeChanged, true, changed(describe(old, old.Shape), describe(now, now.Shape)))
	} else if now.Shape != model.Object && !in.now.IsCompanion {
		c.limits(at, old, now)
	}
}

// limits reports only those that got tighter. Looser ones say little: a nested attribute's limits are not in the
// schema.
func (c *comparison) limits(at place, old, now *model.Field) {
	// A minimum of one is how a block is required.
	if now.MinItems > max(old.MinItems, 1) {
		c.add(at, now, LimitsTightened, true, fmt.Sprintf("now needs at least %d items", now.MinItems))
	}
	if now.MaxItems > 0 && (old.MaxItems == 0 || now.MaxItems < old.MaxItems) {
		c.add(at, now, LimitsTightened, true, fmt.Sprintf("now takes at most %d", now.MaxItems))
	}
}
