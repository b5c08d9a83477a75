package partial

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// inside gives the printer for a function's arguments. A function of which nothing is known may notice everything.
func (p Printer) inside(function string, args []Term) Printer {
	p.inTry = p.inTry || function == "try" || function == "can"
	has := func(trait tfexpr.Trait) bool { return tfexpr.FunctionIs(function, trait) }
	mayBeNull := func(arg Term) bool { return !neverNull(arg) }
	switch {
	case has(tfexpr.NeedsTypedNull) && slices.ContainsFunc(args, mayBeNull):
		return p.at(Types)
	case has(tfexpr.HandsOn):
		return p
	case has(tfexpr.Unifies):
		return p.unifying(args...)
	case has(tfexpr.TakesNoText):
		return p.at(Loose)
	case has(tfexpr.TakesText):
		return p.at(Text)
	case has(tfexpr.Encodes):
		return p.at(Values)
	case has(tfexpr.Computed) && areFlat(args):
		return p.at(max(p.Precision, Values))
	}
	return p.at(Types)
}

// areFlat reports whether the terms are primitives, or collections of them, that all have one type. It then makes no
// difference to a function whether it gets them as lists or as tuples.
func areFlat(terms []Term) bool {
	var samples []cty.Value
	for _, t := range terms {
		if !typeOf(t).IsPrimitiveType() {
			t = Element(t, "")
		}
		if samplesOf(t) == nil {
			return false
		}
		samples = append(samples, samplesOf(t)...)
	}
	return merged(samples).Type().IsPrimitiveType()
}

// unifying gives the printer for operands that Terraform may convert to one type, which depends on all of theirs.
func (p Printer) unifying(operands ...Term) Printer {
	switch {
	case mixesSets(typesAmong(operands)):
	case p.Precision < Values && !p.inTry && findOneType(operands...):
		return p.at(Text)
	case areFlat(operands):
		return p.at(max(p.Precision, Values))
	}
	return p.at(Types)
}

// findOneType reports whether Terraform finds a common type for the terms even if their conversions are not printed.
// Of two strings, one may have been given as a number and the other as a bool, and those have none.
func findOneType(terms ...Term) bool {
	typed := slices.DeleteFunc(slices.Clone(terms), func(t Term) bool {
		return is[failure](t) || isNullConstant(t) || isEmpty(t)
	})
	isNumberOrBool := func(ty cty.Type) bool { return ty == cty.Number || ty == cty.Bool }
	return len(typed) < 2 || slices.ContainsFunc(typed, isPlainString) ||
		isNumberOrBool(merged(listOf(typed, samplesOf)[0].AsValueSlice()).Type())
}

// isPlainString reports whether a term is a string with no conversion.
func isPlainString(t Term) bool {
	switch s := t.shape.(type) {
	case converted:
		return s.to.ty == cty.String && isPlainString(s.from)
	case view:
		return s.to.ty == cty.String && isPlainString(s.from)
	case nil, constant, template, resourceRef:
		return typeOf(t) == cty.String
	}
	return false
}

// unifies reports whether a conditional between two terms is sure to find one type, and to change nothing that shows.
func (p Printer) unifies(a, b Term) bool { return p.yields(a, b) || p.yields(b, a) }

// yields reports whether the first branch of a conditional is so plain that it leaves the other as it is.
func (p Printer) yields(plain, other Term) bool {
	ty := typeOf(plain)
	isOrdered := func(ty cty.Type) bool { return !ty.IsSetType() }
	switch {
	case isBareNull(plain) || is[failure](plain) || p.Precision < Types && isNullConstant(plain):
		return true
	case p.Precision >= Values:
		isTyped := p.Precision == Types && ty.IsCollectionType() && !ty.HasDynamicTypes()
		return ty.Equals(typeOf(other)) && (ty.IsPrimitiveType() || isTyped)
	case ty.IsPrimitiveType():
		return ty == cty.String || ty.Equals(typeOf(other))
	case hasType(plain, isMapping) != hasType(other, isMapping):
		return false
	case hasType(plain, isOrdered) && hasType(other, isOrdered) && areFlat([]Term{plain, other}):
		return true
	}
	if list, isTuple := open(other).shape.(tuple); isTuple {
		return isEmpty(plain) && len(list.items) <= 1
	}
	return isEmpty(plain) && (isEmpty(other) || hasType(other, cty.Type.IsCollectionType))
}
