package partial

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
)

// resourceRef is a reference to a resource, or to a value in one.
type resourceRef struct {
	fields []*model.Field
	// collection is set for all the instances of a resource, or all the blocks of one type.
	collection bool
	// isElement is set for a value that has neither a field nor a resource's address.
	isElement bool
	// sensitive is set if the provider marks the value.
	sensitive bool
	// secretArguments is set if the resource's arguments may be sensitive, which they stay when they are read.
	secretArguments bool
	// owner is the object of which this is the field.
	owner *Term
	field *model.Field
}

// Resource is a reference to a resource with these fields. With a repetition, "count" or "for_each", it is a
// reference to all the instances.
func Resource(address string, fields []*model.Field, repetition string) Term {
	resource := resourceRef{fields: fields, collection: repetition != ""}.on(Key(address))
	if repetition == "for_each" {
		return resource.like(cty.UnknownVal(cty.Map(cty.DynamicPseudoType)))
	}
	return resource
}

// WithSecretArguments says whether a Resource's arguments may be sensitive.
func (t Term) WithSecretArguments(secret bool) Term {
	ref := t.shape.(resourceRef)
	ref.secretArguments = secret
	return ref.on(t)
}

// on makes the reference the shape of some code.
func (r resourceRef) on(code Term) Term {
	code.shape = r
	code.secret = func(onWhole bool) bool {
		mayBeArgument := r.field == nil || r.field.Role != model.ReadOnly && r.field.Name != "id"
		isResource := r.field == nil && !r.isElement
		if r.sensitive || r.secretArguments && mayBeArgument && (!isResource || !onWhole) {
			return true
		}
		return !onWhole && slices.ContainsFunc(r.fields, (*model.Field).HoldsSensitive)
	}
	return code
}
