package emit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// origin is where a module's code finds the value of a field.
type origin struct {
	expr string
	// writeOnly is the same place in the companion variable. It may not exist there.
	writeOnly string
	// companion is the value at writeOnly, or null if it does not exist.
	companion string
	// untyped means that objects are as the caller wrote them, and may lack keys.
	untyped bool
	// notNull means that Terraform has already refused null here, or put a default in its place.
	notNull bool
	// bare is expr without the parentheses that it needs inside another expression, or "" if it has none.
	bare string
	// resource is the origin of the resource that holds the field. It is nil in a validation, which sees a variable as it
	// is passed.
	resource *origin
	// isModule marks the origin of a primary resource, each of whose fields has a variable.
	isModule bool
	// isCall marks the origin of a call of another blueprint, which takes write-only values apart from their objects.
	isCall bool
	// readsResults marks the origin of a precondition, whose var.NAME is the value after the set rules.
	readsResults bool
	// enclosure is the innermost object around the field, or nil.
	enclosure *enclosure
}

func resourceOrigin(resource *model.Resource) origin {
	from := origin{isModule: true}
	if member := resource.Inputs; member != nil && member.Binding.Input != nil {
		switch from = variableOrigin(member.Binding.Input); {
		case resource.EntryKey != "":
			from = from.element(member, from.expr+"["+resource.EntryKey+"]", resource.EntryKey)
		case member.Shape == model.Map:
			from = from.element(member, "each.value", "each.key")
		case resource.MayLackInputs:
			from.expr, from.untyped = "merge("+from.expr+", {})", true
		}
	}
	if resource.Inputs != nil && !from.isModule {
		from = from.inside(resource.Inputs)
	}
	from.isCall = resource.Called != nil
	from.resource = &from
	return from
}

func variableOrigin(variable *model.Variable) origin {
	from := origin{expr: "var." + variable.Name, untyped: variable.Untyped, notNull: !variable.Nullable()}
	if variable.Companion != nil {
		from.writeOnly = "var." + variable.Companion.Name
		from.companion = from.writeOnly
	}
	return from
}

// element moves to one object of a field, given the expressions for that object and for its key.
func (o origin) element(field *model.Field, value, key string) origin {
	o.expr, o.bare = value, ""
	if o.writeOnly != "" && field.Shape != model.Object {
		o.writeOnly += "[" + key + "]"
	}
	return o.inside(field)
}

// field moves to a field of the object, as its set rules leave it.
func (o origin) field(field *model.Field) origin {
	inner := o.given(field)
	if o.resource == nil {
		return inner
	}
	for i, expression := range field.Binding.Expressions {
		isLong := i > 0 || field.Binding.Written != nil
		inner.bare = o.fill(expression, inner.expr, isLong)
		inner.expr, inner.untyped, inner.notNull = expression.Operand(inner.bare), true, false
	}
	return inner
}

// fill gives a rule's code with the resource's values in its slots. Two kinds of value get a name instead: one that a
// loop in the rule would capture, and a long input that is read twice, which would double the code with each rule.
func (o origin) fill(expression *model.Expression, input string, isLong bool) string {
	inputs := 0
	for _, slot := range expression.Slots {
		if slot.Path == nil {
			inputs++
		}
	}
	loopNames := expression.LoopNames()
	named := map[string]string{}
	text := expression.Fill(func(slot model.Slot) string {
		name, value := "input", input
		if slot.Path != nil {
			name, value = "input_"+strings.ReplaceAll(slot.Path.String(), ".", "_"), o.slotValue(slot.Path)
		}
		if slot.Path == nil && isLong && inputs > 1 || readsAny(value, loopNames) {
			named[name] = value
			return name
		}
		return value
	})
	for _, name := range slices.Sorted(maps.Keys(named)) {
		text = "[for " + name + " in [" + named[name] + "] : " + expression.Operand(text) + "][0]"
	}
	return text
}

func readsAny(value string, names []string) bool {
	if len(names) == 0 {
		return false
	}
	expr, diags := tfexpr.Parse(value)
	return !diags.HasErrors() && slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		return slices.Contains(names, reference.RootName())
	})
}

func (o origin) slotValue(path model.Path) string {
	read := *o.resource
	for _, field := range path {
		if o.readsResults {
			read = read.field(field)
		} else {
			read = read.given(field)
		}
	}
	if leaf := path.Last(); o.readsResults && leaf.Binding.HoldsExpression {
		read.expr = "(" + read.attributeValue(leaf, 1) + ")"
	}
	// Only a top-level input has a mark of its own, and a copy of a secret must stay hidden too.
	if leaf := path.Last(); leaf.Sensitive && (leaf.Binding.Input == nil || !leaf.Binding.Input.Sensitive) {
		return "sensitive(" + read.expr + ")"
	}
	return read.expr
}

// given moves to a field of the object, as a blueprint, a caller or a constant rule gives it.
func (o origin) given(field *model.Field) origin {
	inner := origin{untyped: o.untyped, resource: o.resource, enclosure: o.enclosure}
	switch written := field.Binding.Written; {
	case written != nil && written.Expr != nil && o.resource != nil:
		return origin{expr: written.Operand(written.String()), untyped: true, resource: o.resource}
	case field.Binding.From != nil:
		return o.moved(field.Binding.From)
	case !field.IsInput():
		value := field.Value
		if value == cty.NilVal {
			value = field.Default()
		}
		return origin{expr: inlineValue(value), untyped: true, resource: o.resource, enclosure: o.enclosure}
	case o.isModule:
		inner = variableOrigin(field.Binding.Input)
		inner.resource = o.resource
		return inner
	case field.NestedWriteOnly && o.writeOnly != "":
		bare := o.writeOnlyKey(field.Name)
		return origin{expr: "(" + bare + ")", bare: bare, untyped: true, resource: o.resource}
	case o.untyped:
		// try would do, but it makes its whole result unknown if one leaf is.
		inner.expr = "lookup(" + o.expr + ", " + tfexpr.Quote(field.Name) + ", " + inlineValue(field.Default()) + ")"
	default:
		inner.expr = o.expr + "." + field.Name
		inner.notNull = field.Role == model.Optional && !field.Default().IsNull()
	}
	if field.HoldsWriteOnly {
		inner.writeOnly, inner.companion = member(o.writeOnly, field.Name), o.writeOnlyKey(field.Name)
	}
	return inner
}

// writeOnlyKey reads a key of the companion's object, which may be missing.
// try around the value itself would make all of it unknown if one part is, and drop its mark.
func (o origin) writeOnlyKey(name string) string {
	return "can(keys(" + o.writeOnly + ")) ? lookup(" + o.writeOnly + ", " + tfexpr.Quote(name) + ", null) : null"
}

// elements gives what a dynamic block iterates over. A splat turns null into no
// blocks, and unlike a comparison with null it lets no sensitive leaf hide its siblings.
func (o origin) elements(block *model.Field) string {
	if block.Shape == model.Object || o.untyped && !o.notNull {
		return o.expr + "[*]"
	}
	return o.expr
}

// isNull compares with null, and drops the mark that the result gets from any sensitive leaf inside the value.
func isNull(expr string) string { return "nonsensitive(sensitive(" + expr + " == null))" }

// argument is attributeValue for an argument of a block.
func (o origin) argument(field *model.Field) string {
	if o.bare != "" && !o.addsTo(field) {
		return o.bare
	}
	return o.attributeValue(field, 1)
}

// attributeValue gives what an attribute is assigned: the caller's value, with write-only and fixed fields merged in.
// depth keeps the names in nested for expressions apart.
func (o origin) attributeValue(field *model.Field, depth int) string {
	if !o.addsTo(field) {
		return o.expr
	}
	key, value := fmt.Sprint("k", depth), fmt.Sprint("v", depth)
	if field.Shape == model.Object && o.notNull {
		value = o.expr
	}
	element := o.element(field, value, key)
	var added []string
	for _, inner := range field.Fields {
		switch {
		case !element.overrides(field, inner):
		case inner.IsInput() || inner.Role == model.Derived:
			added = append(added, objectKey(inner.Name)+" = "+element.field(inner).attributeValue(inner, depth+1))
		case inner.Role == model.Fixed:
			added = append(added, objectKey(inner.Name)+" = "+inlineValue(inner.Value))
		default:
			added = append(added, objectKey(inner.Name)+" = null")
		}
	}
	merged := "merge(" + value + ", " + inlineObject(added) + ")"
	switch field.Shape {
	case model.Object:
		if !o.notNull {
			// merge would accept null, and so give the conditional's null a type that lacks the other fields.
			merged = fmt.Sprintf("[for %s in %s[*] : %s][0]", value, o.expr, merged)
		}
	case model.List:
		merged = fmt.Sprintf("[for %s, %s in %s : %s]", key, value, o.expr, merged)
	case model.Map:
		merged = fmt.Sprintf("{ for %s, %s in %s : %s => %s }", key, value, o.expr, key, merged)
	}
	if o.notNull {
		return merged
	}
	return isNull(o.expr) + " ? null : " + merged
}

func (o origin) addsTo(field *model.Field) bool {
	return slices.ContainsFunc(field.Fields, func(inner *model.Field) bool { return o.overrides(field, inner) })
}

// overrides reports whether the caller's object lacks the right value for one of its fields.
func (o origin) overrides(object, inner *model.Field) bool {
	// No type constraint has filled in what is left out, or dropped what is hidden.
	loose := o.untyped && !object.NestedWriteOnly
	if inner.IsExtra || o.resource != nil && o.resource.isCall && inner.WriteOnly {
		return false
	}
	switch inner.Role {
	case model.Fixed, model.Derived:
		return true
	case model.Hidden:
		return loose || object.Syntax == model.ObjectAttribute
	case model.ReadOnly:
		return false
	default:
		return inner.Binding.Expressions != nil || inner.NestedWriteOnly && !object.NestedWriteOnly ||
			loose && (inner.HasDefault() || object.Syntax == model.ObjectAttribute) || o.addsTo(inner)
	}
}
