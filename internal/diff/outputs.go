package diff

import "tfmodgen/internal/model"

func (c *comparison) outputs(old, now *model.Module) {
	root := place{module: old, part: Output}
	pair(old.Outputs, now.Outputs, func(o *model.Output) string { return o.Name }, func(name string, before, after *model.Output) {
		if before == nil {
			c.add(root.into(name, nil), after.Field, Added, false, "added")
			return
		}
		at := root.into(name, before.Field)
		if after == nil {
			c.outputRemoved(at, model.Find(now.Fields, before.Field.Name))
			return
		}
		c.sensitivity(at, before.Sensitive, after.Sensitive)
		c.output(at, before.Field, after.Field)
	})
	if all := root.into(old.AllOutputs, nil); old.AllOutputs != now.AllOutputs {
		c.add(all, nil, Removed, true, "renamed to "+now.AllOutputs)
	} else {
		c.sensitivity(all, old.HasSensitiveOutput(), now.HasSensitiveOutput())
	}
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
			reads := now.Nesting == model.Plain && (now.Type.Equals(anyType) || old.Nesting == model.Plain && extends(old.Type, now.Type))
			c.add(at, now, TypeChanged, !reads, changed(describe(old, old.Nesting), describe(now, now.Nesting)))
		}
		return
	}
	if old.Nesting != now.Nesting {
		c.add(at, now, ShapeChanged, true, changed(describe(old, old.Nesting), describe(now, now.Nesting)))
	}
	pair(old.Fields, now.Fields, fieldName, func(name string, before, after *model.Field) {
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
