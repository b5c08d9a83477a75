package wiring

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/tfexpr"
)

// Verdict says whether something happens to a call.
type Verdict uint8

// The verdicts, from the best to the worst.
const (
	No Verdict = iota
	// Maybe depends on a value that is not known before a plan.
	Maybe
	Yes
)

// Call is one instance of a call of the old module.
type Call struct {
	mapping *Mapping
	// arguments is an object. It is unknown wherever the files do not decide it.
	arguments cty.Value
	// within, if set, is the input of which only element counts.
	within  *model.Field
	element element
	// bind puts the call's values into a term.
	bind func(*term.Term) *term.Term
}

// element is an entry of a list, set or map, or an object by itself.
type element struct {
	position   int
	key, value cty.Value
}

// Call takes the arguments of a call as an object, which may hold unknown values.
func (m *Mapping) Call(arguments cty.Value) *Call {
	c := &Call{mapping: m, arguments: arguments}
	c.bind = m.table.Rewriter(c.replace)
	return c
}

// Instances gives a Call for each value that a call may pass, or for each item of a call of the module's many/ folder.
func (m *Mapping) Instances(inputs calls.Value, isMany bool) (instances []*Call) {
	for _, shape := range inputs {
		arguments := calls.Value{shape}.ToCty()
		if !isMany {
			instances = append(instances, m.Call(arguments))
			continue
		}
		for _, item := range elementsOf(&model.Field{Shape: model.Map}, AttributeOf(arguments, "items")) {
			own := map[string]cty.Value{}
			for _, variable := range m.Old.Variables {
				for _, object := range []cty.Value{AttributeOf(arguments, "defaults"), item.value} {
					if value := AttributeOf(object, variable.Name); !value.IsNull() {
						own[variable.Name] = value
					}
				}
			}
			instances = append(instances, m.Call(cty.ObjectVal(own)))
		}
	}
	return instances
}

// Passes asks a question of what the call has under a name in each object of an old input, or with nil in its
// arguments. The value is cty.NilVal where the name is left out.
func (c *Call) Passes(object *model.Field, name string, test func(cty.Value) bool) (worst Verdict) {
	objects := []cty.Value{c.arguments}
	if object != nil {
		objects = nil
		for _, value := range c.values(object) {
			objects = append(objects, Elements(object, value)...)
		}
	}
	for _, object := range objects {
		switch value := AttributeOf(object, name); {
		case value.IsKnown() && test(value):
			return Yes
		case !object.IsKnown(), !value.IsKnown() && test(cty.NullVal(cty.DynamicPseudoType)):
			worst = Maybe
		}
	}
	return worst
}

// AttributeOf gives cty.NilVal if an object or a map lacks the name.
func AttributeOf(object cty.Value, name string) cty.Value {
	switch object = withElements(object); {
	case !object.IsKnown():
		return cty.DynamicVal
	case tfexpr.IsMapping(object) && object.Type().IsObjectType() && object.Type().HasAttribute(name):
		return object.GetAttr(name)
	case tfexpr.IsMapping(object) && object.Type().IsMapType() && object.HasIndex(cty.StringVal(name)).True():
		return object.Index(cty.StringVal(name))
	}
	return cty.NilVal
}

// withElements lists the elements of an unknown value whose type does: an object or a tuple, in the place of a map or
// a list.
func withElements(value cty.Value) cty.Value {
	switch ty := value.Type(); {
	case !value.IsKnown() && ty.IsObjectType():
		attributes := map[string]cty.Value{}
		for name, attribute := range ty.AttributeTypes() {
			attributes[name] = cty.UnknownVal(attribute)
		}
		return cty.ObjectVal(attributes)
	case !value.IsKnown() && ty.IsTupleType():
		var elements []cty.Value
		for _, element := range ty.TupleElementTypes() {
			elements = append(elements, cty.UnknownVal(element))
		}
		return cty.TupleVal(elements)
	}
	return value
}

// elementsOf gives one unknown element for a collection that is unknown.
func elementsOf(field *model.Field, value cty.Value) (elements []element) {
	switch listed := withElements(value); {
	case value.IsNull():
	case field.Shape == model.Object:
		return []element{{0, cty.DynamicVal, value}}
	case listed.IsKnown() && listed.CanIterateElements():
		for key, each := range listed.Elements() {
			elements = append(elements, element{len(elements), key, each})
		}
	case value.Type().IsCollectionType():
		return []element{{0, cty.DynamicVal, cty.UnknownVal(value.Type().ElementType())}}
	default:
		return []element{{0, cty.DynamicVal, cty.DynamicVal}}
	}
	return elements
}

// Elements gives the objects in the value of an input, or one unknown object if the value is not known.
func Elements(field *model.Field, value cty.Value) (objects []cty.Value) {
	for _, element := range elementsOf(field, value) {
		objects = append(objects, element.value)
	}
	return objects
}

// valuesAt gives the values that the module sees at a path in some objects, one for each element on the way.
// It is unknown for a required input that is left out.
func valuesAt(objects []cty.Value, path model.Path) (values []cty.Value) {
	field := path[0]
	for _, object := range objects {
		value := AttributeOf(object, field.Name)
		switch {
		case value == cty.NilVal && field.Role == model.Required:
			value = cty.DynamicVal
		case value == cty.NilVal, value.IsNull() && field.NotNull:
			value = field.Default()
		}
		if len(path) == 1 {
			values = append(values, asType(value, field))
			continue
		}
		values = append(values, valuesAt(Elements(field, value), path[1:])...)
	}
	return values
}

// constantOf gives the constant that an Input or Instances term is for all the values, or nil.
func constantOf(b *term.Table, t *term.Term, values []cty.Value) (constant *term.Term) {
	if len(values) == 0 {
		values = []cty.Value{cty.NullVal(cty.DynamicPseudoType)}
	}
	for _, value := range values {
		var own *term.Term
		switch {
		case t.Op == term.Input && value.IsWhollyKnown():
			own = b.Constant(value)
		case t.Op == term.Input, !value.IsKnown():
		case len(elementsOf(t.Field, value)) == 0:
			own = b.Never
		case t.Field.Shape == model.Object, t.Single && len(elementsOf(t.Field, value)) == 1:
			own = b.Once
		}
		if own == nil || constant != nil && own != constant {
			return nil
		}
		constant = own
	}
	return constant
}

// values gives those of an old input.
func (c *Call) values(field *model.Field) []cty.Value {
	path := c.mapping.Old.Path(field)
	if i := slices.Index(path, c.within); i >= 0 && i < len(path)-1 {
		return valuesAt([]cty.Value{c.element.value}, path[i+1:])
	}
	return valuesAt([]cty.Value{c.arguments}, path)
}

// over gives the input whose elements some rounds run over, one round for each, or nil.
func over(t *term.Term) *model.Field {
	if t.Op == term.Rounds {
		t = t.Args[0]
	}
	return t.Field
}

func (c *Call) replace(t *term.Term) *term.Term {
	b := c.mapping.table
	if c.within != nil {
		known := func(value cty.Value) *term.Term {
			if value.IsWhollyKnown() {
				return b.Constant(value)
			}
			return t
		}
		switch isOwn := len(t.Args) == 1 && over(t.Args[0]) == c.within; {
		case t.Op != term.Input && over(t) == c.within:
			return b.Once
		case isOwn && t.Op == term.Position:
			return b.Constant(cty.NumberIntVal(int64(c.element.position)))
		case isOwn && t.Op == term.Key:
			return known(c.element.key)
		case isOwn && t.Op == term.Element:
			return known(c.element.value)
		case (t.Op == term.Position || t.Op == term.Loop || t.IsCall("size")) &&
			slices.Contains(t.Args[0].Fields(), c.within):
			// These are about the other elements too.
			return t
		}
	}
	if c.mapping.Old.Path(t.Field) == nil {
		return nil
	}
	return constantOf(b, t, c.values(t.Field))
}

// each gives the call once for each element of an old input, as if that were the only one. It reports false if the
// files do not list the elements.
func (c *Call) each(field *model.Field) (each []*Call, areListed bool) {
	values := c.values(field)
	if len(values) > 1 || len(values) == 1 && !withElements(values[0]).IsKnown() {
		return nil, false
	}
	for _, value := range values {
		for _, element := range elementsOf(field, value) {
			one := &Call{mapping: c.mapping, arguments: c.arguments, within: field, element: element}
			one.bind = c.mapping.table.Rewriter(one.replace)
			each = append(each, one)
		}
	}
	return each, true
}

// eachRound is each for the one collection that some rounds run over. With none, it gives the call itself.
func (c *Call) eachRound(rounds *term.Term) (each []*Call, areListed bool) {
	var fields []*model.Field
	rounds.Visit(func(t *term.Term) {
		field := over(t)
		isCollection := t.Op != term.Input && c.mapping.Old.Path(field) != nil && field.Shape != model.Object
		if isCollection && !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
	})
	if len(fields) != 1 {
		return []*Call{c}, len(fields) == 0
	}
	if each, areListed = c.each(fields[0]); !areListed {
		return []*Call{c}, false
	}
	return each, true
}

// verdict asks a question in each of some rounds, and gives the worst answer.
func (c *Call) verdict(rounds *term.Term, ask func(*Call) Verdict) (worst Verdict) {
	each, _ := c.eachRound(rounds)
	for _, one := range each {
		switch one.bind(rounds) {
		case c.mapping.table.Never:
		case c.mapping.table.Once:
			worst = max(worst, ask(one))
		default:
			worst = max(worst, min(Maybe, ask(one)))
		}
	}
	return worst
}

// Differs says whether a difference shows for this call.
func (c *Call) Differs(d *Difference) Verdict {
	b := c.mapping.table
	return c.verdict(d.Rounds, func(one *Call) Verdict {
		old, now := one.bind(d.Old), one.bind(d.New)
		_, oldIsConstant := old.Value()
		_, newIsConstant := now.Value()
		switch {
		case b.Same(old, now):
			return No
		case oldIsConstant && newIsConstant:
			return Yes
		case d.Argument == "" && now == b.Never:
			return one.verdict(d.Old, func(*Call) Verdict { return Yes })
		}
		return Maybe
	})
}

// Fails says whether the call fails one of the Added conditions.
func (c *Call) Fails(condition Condition) Verdict {
	b := c.mapping.table
	return c.verdict(condition.Rounds, func(one *Call) Verdict {
		switch test := one.bind(condition.Test); {
		case test == b.Constant(cty.True):
			return No
		case test == b.Constant(cty.False), test.Op == term.Failure:
			return Yes
		}
		return Maybe
	})
}

// Destroys reports whether a difference that shows for the call may take an instance away.
func (c *Call) Destroys(d *Difference) bool {
	return d.Argument == "" && !d.Pair.Removed && c.bind(d.Old) != c.mapping.table.Never
}

func asKey(t *term.Term) (string, bool) {
	if value, isConstant := t.Value(); isConstant && !value.IsNull() {
		if text, err := convert.Convert(value, cty.String); err == nil {
			return text.AsString(), true
		}
	}
	return "", false
}
