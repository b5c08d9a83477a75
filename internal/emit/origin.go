package emit

import (
	"fmt"
	"slices"

	"tfmodgen/internal/walk"
)

// origin is where a module's code finds the value of a field.
type origin struct {
	expr string
	// writeOnly is the same place in the companion variable. It may not exist there, so it is read with try.
	writeOnly string
	// untyped means that objects are as the caller wrote them, and may lack keys.
	untyped bool
	// notNull means that Terraform has already refused null here, or put a default in its place.
	notNull bool
}

func variableOrigin(variable *walk.Variable) origin {
	from := origin{expr: "var." + variable.Name, untyped: variable.Untyped, notNull: !isNullable(variable)}
	if variable.Companion != nil {
		from.writeOnly = "var." + variable.Companion.Name
	}
	return from
}

func isNullable(variable *walk.Variable) bool {
	return variable.IsCompanion || !variable.Required() && variable.Field.Default().IsNull()
}

// element moves to one object of a field, given the expressions for that object and for its key.
func (o origin) element(field *walk.Field, value, key string) origin {
	o.expr = value
	if o.writeOnly != "" && field.Shape != walk.Object {
		o.writeOnly += "[" + key + "]"
	}
	return o
}

// field moves to a field of the object.
func (o origin) field(field *walk.Field) origin {
	inner := origin{untyped: o.untyped}
	switch {
	case field.SetApart && o.writeOnly != "":
		return origin{expr: "try(" + member(o.writeOnly, field.Name) + ", null)", untyped: true}
	case o.untyped:
		// try would do, but it makes its whole result unknown if one leaf is.
		inner.expr = "lookup(" + o.expr + ", " + quote(field.Name) + ", " + inlineValue(field.Default()) + ")"
	default:
		inner.expr = o.expr + "." + field.Name
		inner.notNull = field.Role == walk.Optional && !field.Default().IsNull()
	}
	if field.HoldsSetApart {
		inner.writeOnly = member(o.writeOnly, field.Name)
	}
	return inner
}

// elements gives what a dynamic block iterates over. A splat turns null into no
// blocks, and unlike a comparison with null it lets no sensitive leaf hide its siblings.
func (o origin) elements(block *walk.Field) string {
	if block.Shape == walk.Object || o.untyped && !o.notNull {
		return o.expr + "[*]"
	}
	return o.expr
}

// isNull compares with null, and drops the mark that the result gets from any sensitive leaf inside the value.
func isNull(expr string) string { return "nonsensitive(sensitive(" + expr + " == null))" }

// attributeValue gives what an attribute is assigned: the caller's value, with write-only and fixed fields merged in.
// depth keeps the names in nested for expressions apart.
func (o origin) attributeValue(field *walk.Field, depth int) string {
	if !o.addsTo(field) {
		return o.expr
	}
	key, value := fmt.Sprint("k", depth), fmt.Sprint("v", depth)
	if field.Shape == walk.Object && o.notNull {
		value = o.expr
	}
	element := o.element(field, value, key)
	var added []string
	for _, inner := range field.Fields {
		switch {
		case !element.overrides(field, inner):
		case inner.IsInput():
			added = append(added, objectKey(inner.Name)+" = "+element.field(inner).attributeValue(inner, depth+1))
		case inner.Role == walk.Fixed:
			added = append(added, objectKey(inner.Name)+" = "+inlineValue(inner.Value))
		default:
			added = append(added, objectKey(inner.Name)+" = null")
		}
	}
	merged := "merge(" + value + ", " + inlineObject(added) + ")"
	switch field.Shape {
	case walk.Object:
		if !o.notNull {
			// merge would accept null, and so give the conditional's null a type that lacks the other fields.
			merged = fmt.Sprintf("[for %s in %s[*] : %s][0]", value, o.expr, merged)
		}
	case walk.List:
		merged = fmt.Sprintf("[for %s, %s in %s : %s]", key, value, o.expr, merged)
	case walk.Map:
		merged = fmt.Sprintf("{ for %s, %s in %s : %s => %s }", key, value, o.expr, key, merged)
	}
	if o.notNull {
		return merged
	}
	return isNull(o.expr) + " ? null : " + merged
}

func (o origin) addsTo(field *walk.Field) bool {
	return slices.ContainsFunc(field.Fields, func(inner *walk.Field) bool { return o.overrides(field, inner) })
}

// overrides reports whether the caller's object lacks the right value for one of its fields.
func (o origin) overrides(object, inner *walk.Field) bool {
	// No type constraint has filled in what is left out, or dropped what is hidden.
	loose := o.untyped && !object.SetApart
	switch inner.Role {
	case walk.Fixed:
		return true
	case walk.Hidden:
		return loose || object.Syntax == walk.ObjectAttribute
	case walk.ReadOnly:
		return false
	default:
		return inner.SetApart && !object.SetApart || loose && (inner.HasDefault() || object.Syntax == walk.ObjectAttribute) || o.addsTo(inner)
	}
}
