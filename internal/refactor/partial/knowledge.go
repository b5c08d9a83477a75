package partial

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// KnowledgeOf gives a Scope's Caller: what a directory's locals and the types of its variables say of a value.
func KnowledgeOf(dir *refs.Module) func(hcl.Expression) (sample cty.Value, notNull bool) {
	return func(expr hcl.Expression) (sample cty.Value, notNull bool) {
		switch expr := expr.(type) {
		case *hclsyntax.FunctionCallExpr:
		case *hclsyntax.ScopeTraversalExpr:
			if tfexpr.Referenced(expr.Traversal, "count") == "index" {
				return cty.UnknownVal(cty.Number), true
			}
			if v, diags := dir.Variable(tfexpr.Referenced(expr.Traversal, "var")); v != nil && !diags.HasErrors() {
				sample, _ = expr.Traversal[2:].TraverseRel(cty.UnknownVal(v.Type.WithoutOptionalAttributesDeep()))
				return sample, !dir.MayBeNull(expr)
			}
		default:
			return cty.DynamicVal, false
		}
		return dir.Value(expr), !dir.MayBeNull(expr)
	}
}

// samplesOf gives values like those that a term can have, or nil if it can have any.
func samplesOf(t Term) []cty.Value {
	switch s := t.shape.(type) {
	case constant:
		return []cty.Value{s.value}
	case converted:
		if !s.to.ty.IsObjectType() || !s.to.ty.HasDynamicTypes() {
			return s.to.samples()
		}
		return samplesOf(open(t))
	case view:
		return s.to.samples()
	case approximate:
		return samplesOf(s.exact)
	case nullTest:
		return []cty.Value{cty.UnknownVal(cty.Bool)}
	case choice:
		return either(samplesOf(s.yes), samplesOf(s.no))
	case optionalElement:
		return either(elementSamples(samplesOf(s.list)), samplesOf(Null))
	case object:
		items := make(map[string]cty.Value, len(s.items))
		for name, item := range s.items {
			items[name] = merged(samplesOf(item))
		}
		return []cty.Value{cty.ObjectVal(items)}
	case tuple:
		if !s.isSet {
			return listOf(s.items, samplesOf)
		}
	case chain:
		return listOf(s.parts, func(part Term) []cty.Value { return elementSamples(samplesOf(part)) })
	case loop:
		if !s.keyed {
			return listOf([]Term{s.each(Key(s.keyName), Element(s.over, s.valueName)).value}, samplesOf)
		}
	}
	return t.samples
}

func listOf(terms []Term, samples func(Term) []cty.Value) []cty.Value {
	var elements []cty.Value
	for _, t := range terms {
		some := samples(t)
		if some == nil {
			some = []cty.Value{cty.DynamicVal}
		}
		elements = append(elements, some...)
	}
	return []cty.Value{cty.TupleVal(elements)}
}

func either(a, b []cty.Value) []cty.Value {
	if a == nil || b == nil {
		return nil
	}
	return slices.Concat(a, b)
}

// merged gives one sample that stands for them all.
func merged(samples []cty.Value) cty.Value {
	if len(samples) == 1 {
		return samples[0]
	}
	typed := slices.DeleteFunc(slices.Clone(samples), isUntypedNull)
	isUnlike := func(v cty.Value) bool { return !v.Type().Equals(typed[0].Type()) }
	if len(typed) == 0 || slices.ContainsFunc(typed, isUnlike) {
		return cty.DynamicVal
	}
	return cty.UnknownVal(typed[0].Type())
}

func isUntypedNull(v cty.Value) bool { return v.IsNull() && v.Type() == cty.DynamicPseudoType }

// typeOf gives cty.DynamicPseudoType unless the term can have only one type.
func typeOf(t Term) cty.Type { return merged(samplesOf(t)).Type() }

// hasType reports whether every value that the term can have is null or passes the test.
func hasType(t Term, test func(cty.Type) bool) bool {
	samples := samplesOf(t)
	fails := func(v cty.Value) bool { return !v.IsNull() && !test(v.Type()) }
	return samples != nil && !slices.ContainsFunc(samples, fails)
}

func isSequence(ty cty.Type) bool { return ty.IsListType() || ty.IsTupleType() }
func isMapping(ty cty.Type) bool  { return ty.IsMapType() || ty.IsObjectType() }

// elementSamples is not nil, though empty, for collections that are known to have no element.
func elementSamples(collections []cty.Value) []cty.Value {
	if collections == nil {
		return nil
	}
	elements := []cty.Value{}
	for _, collection := range collections {
		switch ty := collection.Type(); {
		case collection.IsNull():
		case collection.IsKnown() && collection.CanIterateElements():
			elements = append(elements, collection.AsValueSlice()...)
		case ty.IsCollectionType():
			elements = append(elements, cty.UnknownVal(ty.ElementType()))
		default:
			return nil
		}
	}
	return elements
}

// attributeSamples gives the samples of an attribute, and whether all the objects have it. The samples are nil if
// one of the values may be no object.
func attributeSamples(objects []cty.Value, name string) (samples []cty.Value, inAll bool) {
	if len(withoutNulls(objects)) == 0 {
		return nil, false
	}
	samples, inAll = []cty.Value{}, true
	for _, sample := range objects {
		switch ty := sample.Type(); {
		case sample.IsNull():
		case ty.IsMapType():
			samples, inAll = append(samples, cty.UnknownVal(ty.ElementType())), false
		case !ty.IsObjectType():
			return nil, false
		case ty.HasAttribute(name):
			samples = append(samples, sample.GetAttr(name))
		default:
			inAll = false
		}
	}
	return samples, inAll
}

// like says that a term with no shape has a value like this one.
func (t Term) like(sample cty.Value) Term {
	if sample.Type() != cty.DynamicPseudoType {
		t.samples = []cty.Value{sample}
	}
	return t
}

func neverNull(t Term) bool {
	switch s := t.shape.(type) {
	case tuple, object, record, loop, chain, nullTest:
		return true
	case constant:
		return !s.value.IsNull()
	case converted:
		return neverNull(s.from)
	case view:
		return neverNull(s.from)
	case choice:
		return neverNull(s.yes) && neverNull(s.no)
	}
	mayBeNull := func(v cty.Value) bool { return v.IsNull() || !v.IsKnown() && !v.Range().DefinitelyNotNull() }
	return t.notNull || len(t.samples) > 0 && !slices.ContainsFunc(t.samples, mayBeNull)
}

// hide forgets a term's structure, for where it is printed whole. A conversion stays, to apply to what is read from it.
func hide(t Term) Term {
	switch s := t.shape.(type) {
	case nil, resourceRef, view, template:
		return t
	case converted:
		return s.to.Convert(hide(s.from)).replacing(t)
	}
	hidden := Term{write: t.format, samples: samplesOf(t), notNull: neverNull(t), note: t.note, fallible: t.fallible}
	hidden.secret = func(onWhole bool) bool { return onWhole && mayBeMarked(t) || !onWhole && mayHoldMark(t) }
	return hidden
}

// Element is a reference, such as each.value, to any element of a collection.
func Element(collection Term, reference string) Term {
	if ref, ok := collection.shape.(resourceRef); ok && ref.collection {
		ref.collection, ref.isElement, ref.field, ref.owner = false, true, nil, nil
		return ref.on(Key(reference))
	}
	element := Code(reference)
	element.samples = elementSamples(samplesOf(collection))
	element.secret = func(bool) bool { return mayHoldMark(collection) }
	return element
}

// staticKeys gives the keys of a map whose elements may be unknown.
func staticKeys(t Term) (keys []string, ok bool) {
	switch s := open(t).shape.(type) {
	case loop:
		if s.parallel && s.keyed {
			return staticKeys(s.over)
		}
	case view:
		return staticKeys(s.from)
	case nil:
		if len(t.samples) == 1 && t.samples[0].IsKnown() && tfexpr.IsMapping(t.samples[0]) {
			for key := range t.samples[0].Elements() {
				keys = append(keys, key.AsString())
			}
			return keys, true
		}
	}
	return nil, false
}

func withoutNulls(samples []cty.Value) []cty.Value {
	return slices.DeleteFunc(slices.Clone(samples), cty.Value.IsNull)
}

func isEmpty(t Term) bool {
	switch s := open(t).shape.(type) {
	case tuple:
		return len(s.items) == 0
	case object:
		return len(s.items) == 0
	}
	return false
}
