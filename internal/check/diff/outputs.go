package diff

import (
	"slices"

	"tfmodgen/internal/model"
)

func outputName(output *model.Output) string { return output.Name }

func (c *comparison) outputs(old, now *model.Module) {
	root := wholeOf(old, Output)
	// covered holds the fields whose changes are told under their named output, and not again under `this`.
	covered := map[*model.Field]bool{}
	isResult := func(m *model.Module, name string) bool {
		return slices.ContainsFunc(m.Primary.Results, func(result *model.Output) bool { return result.Name == name })
	}
	pair(old.Outputs, now.Outputs, outputName, func(name string, before, after *model.Output) {
		if before == nil {
			c.add(root.into(name, nil), after.Field, Added, false, "added")
			covered[after.Field] = !isResult(old, name)
			return
		}
		at := root.into(name, before.Field)
		at.alsoInAll = slices.Contains(old.Primary.Results, before) && (after != nil || !isResult(now, name))
		switch covered[before.Field] = at.alsoInAll; {
		case after != nil:
			c.sensitivity(at, before.Sensitive, after.Sensitive)
			c.output(at, before.Field, after.Field)
		case before.Member == nil && isResult(now, name):
			c.add(at, nil, Removed, true, "removed: it is no longer read-only; read it through "+now.AllOutputs)
		default:
			c.outputRemoved(at, model.Find(now.Primary.Fields, before.Field.Name))
		}
	})
	if old.AllOutputs == "" {
		return
	}
	all := root.into(old.AllOutputs, &model.Field{Nesting: model.Object})
	if old.AllOutputs != now.AllOutputs {
		c.add(all, nil, Removed, true, "renamed to "+now.AllOutputs)
		return
	}
	c.sensitivity(all, old.HasSensitiveOutput(), now.HasSensitiveOutput())
	pair(old.Primary.Results, now.Primary.Results, outputName, func(name string, before, after *model.Output) {
		switch {
		case before == nil && !covered[after.Field]:
			c.add(all.into(name, nil), after.Field, Added, false, "added")
		case before == nil || covered[before.Field]:
		case after == nil:
			c.outputRemoved(all.into(name, before.Field), model.Find(now.Primary.Fields, before.Field.Name))
		default:
			c.output(all.into(name, before.Field), before.Field, after.Field)
		}
	})
}

// sensitivity is for whole outputs. A sensitive one can no longer drive for_each or be a plain output of a root module.
func (c *comparison) sensitivity(at place, was, is bool) {
	if is && !was {
		c.add(at, nil, NowSensitive, true, "now sensitive")
	} else if was && !is {
		c.add(at, nil, NotSensitive, false, "no longer sensitive")
	}
}

func (c *comparison) outputRemoved(at place, remains *model.Field) {
	message := "removed"
	switch {
	case remains == nil:
	case remains.WriteOnly:
		message = "removed: it is now write-only"
	case remains.Deprecated:
		message = "removed: it is now deprecated, and reading it would warn"
	case remains.Withheld:
		message = "removed: it is a set that now holds a deprecated field, and reading it would warn"
	}
	c.add(at, nil, Removed, true, message)
}

func (c *comparison) output(at place, old, now *model.Field) {
	c.docs(at, old.Docs, now.Docs)
	if len(at.names) > 1 && now.Sensitive && !old.Sensitive {
		// What breaks a reader is the mark on the whole output, which has its own entry.
		c.add(at, now, NowSensitive, false, "now sensitive")
	}
	if old.Nesting == model.Plain || now.Nesting == model.Plain {
		if old.Nesting != now.Nesting || !old.Type.Equals(now.Type) {
			reads := now.Nesting == model.Plain &&
				(now.Type.Equals(anyType) || old.Nesting == model.Plain && extends(old.Type, now.Type))
			c.add(at, now, TypeChanged, !reads, changed(describe(old, old.Nesting), describe(now, now.Nesting)))
		}
		return
	}
	if old.Nesting != now.Nesting {
		c.add(at, now, ShapeChanged, true, changed(describe(old, old.Nesting), describe(now, now.Nesting)))
	}
	c.outputFields(at, old.Fields, now.Fields)
}

func (c *comparison) outputFields(at place, old, now []*model.Field) {
	pair(old, now, fieldName, func(name string, before, after *model.Field) {
		had, has := isReadable(before), isReadable(after)
		switch inner := at.into(name, before); {
		case had && has:
			c.output(inner, before, after)
		case had:
			c.outputRemoved(inner, after)
		case has:
			c.add(inner, after, Added, false, "added")
		}
	})
}

// isReadable is false for a write-only field, which always reads as null.
func isReadable(field *model.Field) bool { return field != nil && !field.WriteOnly && !field.Withheld }
