package wiring

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
)

func (r *reader) variablesOf(dir *load.Dir) (variables []*model.Variable) {
	names := map[string]bool{}
	for _, block := range dir.Variables {
		names[block.Name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		declared, diags := dir.Variable(name)
		r.diags = append(r.diags, diags...)
		field := r.field(name, declared.Type, declared.Defaults, declared.Default)
		field.NotNull, field.Sensitive = !declared.Nullable, declared.Sensitive
		field.Description, field.DeprecationMessage = declared.Description, declared.Deprecated
		field.Deprecated = declared.Deprecated != "" || strings.HasPrefix(declared.Description, "Deprecated")
		field.WriteOnly = declared.Ephemeral
		if declared.Required() {
			field.Role = model.Required
		}
		variables = append(variables, &model.Variable{
			Name: name, Field: field, Default: declared.Default, Sensitive: declared.Sensitive, Ephemeral: declared.Ephemeral,
		})
	}
	return variables
}

// inheritDefaults gives the keys of `defaults` in a many/ folder the defaults of its module. That is what they come to,
// and where a call can write one out.
func (f *frame) inheritDefaults() {
	defaults, module := model.Find(f.reader.module.Inputs(), "defaults"), f.children["module."+model.Label]
	if defaults == nil || module == nil || filepath.Base(f.dir.Path) != "many" ||
		!model.IsGenerated(f.dir.Files[0].Bytes) {
		return
	}
	for _, variable := range module.declared {
		key := model.Find(defaults.Fields, variable.Name)
		if key != nil && key.Shape == model.Plain && variable.Field.NotNull && variable.Field.HasDefault() {
			key.Value, key.NotNull = variable.Field.Value, true
		}
	}
}

// field describes an optional value of a type. fallback is its default, or cty.NilVal.
func (r *reader) field(name string, ty cty.Type, defaults *typeexpr.Defaults, fallback cty.Value) *model.Field {
	field := &model.Field{Name: name, Type: ty, Role: model.Optional}
	object, inner := ty, defaults
	if ty.IsCollectionType() {
		object, inner = ty.ElementType(), childDefaults(defaults, "")
	}
	switch {
	case !object.IsObjectType():
		if defaults != nil {
			r.deepDefaults[field] = defaultsValue(defaults)
		}
	case ty.IsObjectType():
		field.Shape = model.Object
	case ty.IsListType():
		field.Shape = model.List
	case ty.IsSetType():
		field.Shape = model.Set
	default:
		field.Shape = model.Map
	}
	if model.IsPresent(fallback) {
		field.Value = asType(fallback, field)
	}
	if field.Shape == model.Plain {
		return field
	}
	for _, name := range slices.Sorted(maps.Keys(object.AttributeTypes())) {
		var value cty.Value
		if inner != nil {
			value = inner.DefaultValues[name]
		}
		key := r.field(name, object.AttributeType(name), childDefaults(inner, name), value)
		key.NotNull = key.HasDefault()
		if !object.AttributeOptional(name) {
			key.Role = model.Required
		}
		field.Fields = append(field.Fields, key)
	}
	return field
}

// asType converts the value of a Plain field as Terraform does. Objects stay as they were written.
func asType(value cty.Value, field *model.Field) cty.Value {
	if field.Shape == model.Plain {
		if converted, err := convert.Convert(value, field.Type); err == nil {
			return converted
		}
	}
	return value
}

func childDefaults(defaults *typeexpr.Defaults, name string) *typeexpr.Defaults {
	if defaults == nil {
		return nil
	}
	return defaults.Children[name]
}

func defaultsValue(defaults *typeexpr.Defaults) cty.Value {
	children := map[string]cty.Value{}
	for name, child := range defaults.Children {
		children[name] = defaultsValue(child)
	}
	return cty.TupleVal([]cty.Value{cty.ObjectVal(defaults.DefaultValues), cty.ObjectVal(children)})
}

func (r *reader) withDeepDefaults(field *model.Field, value *term.Term) *term.Term {
	if defaults, hasAny := r.deepDefaults[field]; hasAny {
		return r.table.Call("with defaults", value, r.table.Constant(defaults))
	}
	return value
}

func instancesOf(b *term.Table, field *model.Field, single bool) *term.Term {
	return b.Leaf(term.Term{Op: term.Instances, Field: field, Single: single})
}

// input gives the value of one of the module's own inputs, with every object in it spelled out.
func (r *reader) input(field *model.Field) *term.Term {
	b := r.table
	if field.Shape == model.Plain {
		return r.withDeepDefaults(field, b.Leaf(term.Term{Op: term.Input, Field: field}))
	}
	keys := map[string]*term.Term{}
	for _, key := range field.Fields {
		keys[key.Name] = r.input(key)
	}
	rounds := instancesOf(b, field, field.Shape == model.Object)
	return shaped(b, field.Shape, rounds, b.Object(keys), b.Key(rounds))
}

// passed gives the value that a variable of a called module has for an argument.
func (r *reader) passed(field *model.Field, argument *term.Term) *term.Term {
	b := r.table
	if field.NotNull {
		argument = b.Call("default", argument, b.Constant(field.Default()))
	}
	if field.Shape == model.Plain || argument.IsNull() {
		return r.withDeepDefaults(field, argument)
	}
	if field.Shape == model.Object {
		argument = b.Splat(argument)
	}
	if b.Rounds(argument) == b.Never {
		return shaped(b, field.Shape, b.Never, b.Null, b.Null)
	}
	keys := map[string]*term.Term{}
	for _, key := range field.Fields {
		keys[key.Name] = r.passed(key, b.AttributeOrNull(b.Element(argument), key.Name))
	}
	return shaped(b, field.Shape, b.Rounds(argument), b.Object(keys), b.Key(argument))
}

func shaped(b *term.Table, shape model.Shape, rounds, object, key *term.Term) *term.Term {
	switch shape {
	case model.Object:
		return b.Call("one", b.Loop(rounds, object))
	case model.Map:
		return b.Loop(rounds, object, key)
	default:
		return b.Loop(rounds, object)
	}
}
