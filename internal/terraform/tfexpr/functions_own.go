package tfexpr

import (
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// This file has the functions that go-cty's stdlib lacks, or defines otherwise than Terraform does.

var (
	anyParameter    = function.Parameter{Type: cty.DynamicPseudoType}
	stringParameter = function.Parameter{Type: cty.String}
	nullParameter   = function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
)

func define(
	params []function.Parameter, rest *function.Parameter, result cty.Type, impl func([]cty.Value) (cty.Value, error),
) function.Function {
	return function.New(&function.Spec{
		Params: params, VarParam: rest, Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

// lengthFunction also takes strings and objects.
var lengthFunction = define([]function.Parameter{anyParameter}, nil, cty.Number,
	func(args []cty.Value) (cty.Value, error) {
		switch ty := args[0].Type(); {
		case ty == cty.String:
			return stdlib.Strlen(args[0])
		case ty.IsObjectType():
			return cty.NumberIntVal(int64(len(ty.AttributeTypes()))), nil
		}
		return stdlib.Length(args[0])
	})

// lookupFunction also takes a default that is null, or none.
var lookupFunction = define([]function.Parameter{anyParameter, stringParameter}, &nullParameter, cty.DynamicPseudoType,
	func(args []cty.Value) (cty.Value, error) {
		collection, key, fallback := args[0], args[1].AsString(), cty.NilVal
		if !IsMapping(collection) || len(args) > 3 {
			return cty.NilVal, errors.New("lookup takes a map, a key and a default")
		}
		if len(args) == 3 {
			fallback = args[2]
		}
		if ty := collection.Type(); ty.IsMapType() && len(args) == 3 {
			var err error
			if fallback, err = convert.Convert(fallback, ty.ElementType()); err != nil {
				return cty.NilVal, err
			}
		}
		if !collection.IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		if value, found := collection.AsValueMap()[key]; found {
			return value, nil
		}
		if len(args) == 2 {
			return cty.NilVal, errors.New("the map has no such key")
		}
		return fallback, nil
	})

// coalesceFunction also passes over empty strings.
var coalesceFunction = define(nil, &nullParameter, cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	common, _ := convert.UnifyUnsafe(types)
	if common == cty.NilType {
		return cty.NilVal, errors.New("all arguments must have the same type")
	}
	for _, arg := range args {
		value, err := convert.Convert(arg, common)
		if err != nil || !value.IsNull() && (common != cty.String || value.AsString() != "") {
			return value, err
		}
	}
	return cty.NilVal, errors.New("all arguments are null or empty")
})

var oneFunction = define([]function.Parameter{anyParameter}, nil, cty.DynamicPseudoType,
	func(args []cty.Value) (cty.Value, error) {
		switch list, ty := args[0], args[0].Type(); {
		case ty.IsSetType() && !list.IsWhollyKnown():
			return cty.DynamicVal, nil
		case !list.CanIterateElements() || IsMapping(list) || list.LengthInt() > 1:
			return cty.NilVal, errors.New("one takes a list, set or tuple of at most one element")
		case list.LengthInt() == 1:
			return list.AsValueSlice()[0], nil
		case ty.IsTupleType():
			return cty.NullVal(cty.DynamicPseudoType), nil
		default:
			return cty.NullVal(ty.ElementType()), nil
		}
	})

// replaceFunction takes a text between slashes for a regular expression.
var replaceFunction = define([]function.Parameter{stringParameter, stringParameter, stringParameter}, nil, cty.String,
	func(args []cty.Value) (cty.Value, error) {
		if old := args[1].AsString(); len(old) > 1 && strings.HasPrefix(old, "/") && strings.HasSuffix(old, "/") {
			return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
		}
		return stdlib.Replace(args[0], args[1], args[2])
	})

func truthFunction(start cty.Value, combine func(a, b cty.Value) cty.Value) function.Function {
	return define([]function.Parameter{{Type: cty.List(cty.Bool)}}, nil, cty.Bool,
		func(args []cty.Value) (cty.Value, error) {
			result := start
			for _, element := range args[0].AsValueSlice() {
				result = combine(result, element.Equals(cty.True))
			}
			return result, nil
		})
}

func stringTest(has func(text, part string) bool) function.Function {
	return define([]function.Parameter{stringParameter, stringParameter}, nil, cty.Bool,
		func(args []cty.Value) (cty.Value, error) {
			return cty.BoolVal(has(args[0].AsString(), args[1].AsString())), nil
		})
}
