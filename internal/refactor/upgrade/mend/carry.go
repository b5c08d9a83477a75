package mend

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// carrier turns the arguments for the old module into those for the new one.
//
// A scope is the call, an element of a collection, or an object that may be null. A value can move to another place
// within its scope only.
type carrier struct {
	*outcome
	place hcl.Range
	// isUnit is set for Terragrunt, which passes inputs through the environment.
	isUnit bool
	// loops counts the for expressions around the code in hand.
	loops int
}

func (c *carrier) refuseInput(old *model.Field, format string, args ...any) {
	c.refuse(Input, c.place, "%s "+format, slices.Concat([]any{c.mapping.Old.Path(old)}, args)...)
}

func (c *carrier) root(body object) (code string, isChanged bool) {
	scope := &node{from: &body, isObject: true}
	c.keys(scope, c.mapping.Old.Inputs(), body)
	code = c.finish(scope, scope)
	for _, written := range body.items {
		isKept := func(key *node) bool { return key.key == written.key && key.code == written.value.code }
		if written.isElsewhere && !slices.ContainsFunc(scope.keys, isKept) {
			c.refuse(Input, c.place, "%s has to change, and is not written in these inputs", written.name)
		}
	}
	for _, key := range scope.keys {
		if c.isUnit && key.note == nil && !key.isElsewhere && c.isUntyped(key.field) && !strings.HasPrefix(key.code, `"`) {
			c.refuse(Input, c.place, "%s needs the value %s, which Terragrunt would pass as a string; give the variable a type",
				key.key, key.code)
		}
	}
	if lost := edit.LostComments(body.original, code, "\n"); lost != "" {
		body.layout.Closing += lost
		code = scope.print()
	}
	return code, code != body.original
}

func (c *carrier) isUntyped(now *model.Field) bool {
	return now != nil && slices.ContainsFunc(c.mapping.New.Dir.Variables, func(variable *load.Block) bool {
		return variable.Name == now.Name && variable.Attributes["type"] == nil
	})
}

// keys carries over what an object has, and the defaults that it can no longer leave out.
func (c *carrier) keys(scope *node, fields []*model.Field, parts object) {
	isGiven := map[*model.Field]bool{}
	for _, written := range parts.items {
		switch old := model.Find(fields, written.name); {
		case old == nil && scope.from != nil && scope.field == nil && slices.Equal(fields, c.mapping.Old.Inputs()):
			scope.keys = append(scope.keys, &node{key: written.key, code: written.value.code, note: written.note})
		case old == nil:
			// Terraform dropped this key in silence, and the new module might not.
		case written.value.isNull() && old.NotNull && c.changesUnset(old):
		default:
			isGiven[old] = true
			c.carry(scope, old, written)
		}
	}
	for _, old := range fields {
		if !isGiven[old] && old.Role != model.Required && c.changesUnset(old) {
			c.carry(scope, old, item{name: old.Name, key: old.Name, value: constant(old.Default()), isDefault: true})
		}
	}
}

// changesUnset reports whether leaving an input out, or setting it to null, may now mean something else.
func (c *carrier) changesUnset(old *model.Field) bool {
	now := c.mapping.Inputs.To[old]
	return old.Shape == model.Object && old.HasDefault() && c.changesInside(old) ||
		now != nil && (c.mapping.DefaultChanges(old) || now.Role == model.Required && old.Role != model.Required)
}

// changesInside reports whether a value of the old input may need more than another name.
func (c *carrier) changesInside(old *model.Field) bool {
	m, now := c.mapping, c.mapping.Inputs.To[old]
	switch {
	case old.Shape == model.Plain || now != nil && now.Shape == model.Plain:
		return false
	case now == nil || isList(old) != isList(now) || (old.Shape == model.Map) != (now.Shape == model.Map):
		return true
	}
	return c.changesKeys(old) || slices.ContainsFunc(now.Fields, func(key *model.Field) bool { return m.Was[key] != nil })
}

func isList(field *model.Field) bool { return field.Shape == model.List || field.Shape == model.Set }

func (c *carrier) changesKeys(old *model.Field) bool {
	m := c.mapping
	return slices.ContainsFunc(old.Fields, func(key *model.Field) bool {
		now := m.Inputs.To[key]
		return now == nil || m.IsRenamed(m.Inputs, key) || c.changesUnset(key) || c.changesInside(key) ||
			!key.Type.Equals(now.Type) && key.Fields == nil
	}) || slices.ContainsFunc(m.Inputs.To[old].Fields, func(key *model.Field) bool {
		if from := m.Inputs.From[key]; from != nil {
			return m.Old.Parent(from) != old
		}
		return key.Role == model.Required || c.isWanted(key)
	})
}

// isWanted reports whether a new input, or one in it, takes a value that the old module had.
func (c *carrier) isWanted(now *model.Field) bool {
	return c.mapping.Was[now] != nil || c.mapping.Inputs.From[now] != nil || slices.ContainsFunc(now.Fields, c.isWanted)
}

func (c *carrier) carry(scope *node, old *model.Field, written item) {
	m, now, v := c.mapping, c.mapping.Inputs.To[old], written.value
	leaf := &node{field: now, code: v.code, note: written.note, isDefault: written.isDefault,
		isElsewhere: written.isElsewhere}
	if now != nil && now.Name == old.Name {
		leaf.key = written.key
	}
	hasHeirs := func(field *model.Field) (found bool) {
		model.Visit(field.Fields, func(key *model.Field, _ model.Path) bool {
			found = found || m.Inputs.To[key] != nil
			return true
		})
		return found
	}
	switch {
	case now == nil && (v.isNull() || !hasHeirs(old)):
		// What the value did shows as a difference in a resource.
		return
	case v.isNull():
		if leaf.code = c.null(old, now); leaf.code == "" {
			return
		}
	case !c.changesInside(old):
		leaf.code = c.unchanged(old, v)
	case old.Shape == model.Object && !v.mayBeNull() && (now == nil || c.changesKeys(old)):
		c.object(scope, old, v, leaf)
		return
	case now == nil:
		c.refuseInput(old, "is gone, and its keys have moved; write it as one object")
		return
	default:
		leaf.code = c.reshaped(old, v)
	}
	c.put(scope, leaf)
}

// null gives what to write for a value that was null, or "" to leave it out.
func (c *carrier) null(old, now *model.Field) string {
	switch {
	case now.Shape == model.Map && (old.Shape != now.Shape || now.NotNull):
		return "{}"
	case isList(now) && (old.Shape != now.Shape || now.NotNull):
		return "[]"
	case now.Role == model.Required && old.Role != model.Required && (now.NotNull || c.mapping.New.Parent(now) != nil):
		c.refuseInput(old, "is now required; give it a value")
	case now.NotNull && !old.NotNull && now.Shape == model.Plain:
		c.change(c.place, "%s was null, and now gets its default", c.mapping.Old.Path(old))
		return ""
	case now.NotNull && !old.NotNull,
		c.mapping.IsRenamed(c.mapping.Inputs, old) && now.Role != model.Required && !now.HasDefault():
		return ""
	}
	return "null"
}

// unchanged gives the code of a value that keeps its form.
func (c *carrier) unchanged(old *model.Field, v value) string {
	now := c.mapping.Inputs.To[old]
	for _, known := range v.known {
		if known.IsNull() || old.Type.Equals(now.Type) {
			continue
		}
		if _, err := convert.Convert(known, now.Type); err != nil {
			c.refuseInput(old, "does not fit its new type: %v", err)
		}
	}
	switch {
	case !v.mayBeNull():
	case old.NotNull && old.HasDefault() && (c.changesUnset(old) || !now.NotNull):
		return v.operand() + " == null ? " + tfexpr.Literal(old.Default()) + " : " + v.code
	case !old.NotNull && now.NotNull && now.Shape == model.Plain && now.HasDefault():
		c.change(c.place, "%s may be null, and then gets its new default", c.mapping.Old.Path(old))
	}
	return v.code
}

// object carries over the keys of an object that is not null. They may leave it, and others may join it.
func (c *carrier) object(scope *node, old *model.Field, v value, at *node) {
	parts, isListed := v.object()
	if !isListed {
		c.refuseInput(old, "has other keys now, and the files do not show those of %s; write it as an object", v.code)
		return
	}
	if at.field != nil {
		at.from, at.isObject = &parts, true
		at.isOptional = at.isDefault && !c.mapping.DefaultChanges(old) && at.field.Role != model.Required &&
			at.field.Shape == model.Object
		if at != scope {
			c.put(scope, at)
		}
	}
	c.keys(scope, old.Fields, parts)
}

// put adds a node to a scope, inside the objects on its path.
func (c *carrier) put(scope, n *node) {
	m := c.mapping
	path := m.New.Path(n.field)
	start := slices.Index(path, scope.field) + 1
	if scope.field != nil && start == 0 {
		c.refuseInput(m.Inputs.From[n.field], "has moved out of %s, to %s; move it by hand", m.New.Path(scope.field), path)
		return
	}
	for _, field := range path[start : len(path)-1] {
		if scope.find(field) == nil {
			scope.add(&node{field: field, isObject: true, note: new(edit.Note)})
		}
		if scope = scope.find(field); !scope.isObject {
			break
		}
	}
	switch there := scope.find(n.field); {
	case scope.isObject && there == nil:
		scope.add(n)
	case scope.isObject && n.isObject:
		n.keys = there.keys
		*there = *n
	case !n.isDefault:
		c.refuse(Input, c.place, "values have moved into %s, which is not written as one object; move them by hand",
			path[:start+1])
	}
}

// finish adds what the new module needs in an object and those inside it, and gives its code.
func (c *carrier) finish(scope, n *node) string {
	m, fields := c.mapping, c.mapping.New.Inputs()
	if n.field != nil {
		fields = n.field.Fields
	}
	for _, field := range fields {
		if n.find(field) == nil {
			c.supply(scope, n, field)
		}
	}
	n.keys = slices.DeleteFunc(n.keys, func(key *node) bool {
		if key.field != nil && key.key == "" {
			key.key = key.field.Name
		}
		if !key.isObject {
			return false
		}
		if old := m.Inputs.From[key.field]; old != nil && key.from == nil {
			if slices.ContainsFunc(key.keys, func(inner *node) bool { return !inner.isDefault }) {
				c.refuseInput(old, "is not set, and other values have moved into it; move them by hand")
			}
			return true
		}
		key.code = c.wrapped(key.field, value{code: c.finish(scope, key)}, key.from)
		return key.isOptional && len(key.keys) == 0
	})
	return n.print()
}

// supply gives a new input the value that the old module had in its place.
func (c *carrier) supply(scope, n *node, field *model.Field) {
	m := c.mapping
	was, isNew := m.Was[field], m.Inputs.From[field] == nil
	switch {
	case was != nil && field.Shape != model.Plain:
		n.add(&node{field: field, isObject: true})
	case was != nil && was.Op != term.Key:
		known, _ := was.Value()
		n.add(&node{field: field, code: tfexpr.Literal(known)})
	case was != nil && scope.elementKey != "":
		n.add(&node{field: field, code: scope.elementKey})
	case isNew && field.Shape == model.Object && field.HasDefault() && c.isWanted(field):
		n.add(&node{field: field, isObject: true, isOptional: true})
	case was != nil, field.Role == model.Required && (isNew || m.IsRenamed(m.Inputs, m.Inputs.From[field])):
		c.refuse(Input, c.place, "the new input %s needs a value; upgrade this call by hand", m.New.Path(field))
	}
}
