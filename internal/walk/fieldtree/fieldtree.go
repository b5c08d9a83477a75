// Package fieldtree turns the schema of a type, or a type constraint, into a tree of fields.
package fieldtree

import (
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

var nestings = map[tfjson.SchemaNestingMode]model.Shape{
	tfjson.SchemaNestingModeSingle: model.Object,
	tfjson.SchemaNestingModeGroup:  model.Object,
	tfjson.SchemaNestingModeList:   model.List,
	tfjson.SchemaNestingModeSet:    model.Set,
	tfjson.SchemaNestingModeMap:    model.Map,
}

// Read gives the fields of a type. style is how callers pass a block that can occur only once.
func Read(block *schema.Block, style config.BlockStyle) ([]*model.Field, error) {
	reader := fieldReader{style: style}
	fields := reader.blockFields(block)
	return fields, reader.err
}

type fieldReader struct {
	style config.BlockStyle
	err   error
}

func (r *fieldReader) blockFields(block *schema.Block) []*model.Field {
	fields := make([]*model.Field, 0, len(block.Attributes)+len(block.Blocks))
	for name, attribute := range block.Attributes {
		fields = append(fields, r.attribute(name, attribute))
	}
	for name, nested := range block.Blocks {
		fields = append(fields, r.block(name, nested))
	}
	return SortedByName(fields)
}

func (r *fieldReader) block(name string, nested *schema.NestedBlock) *model.Field {
	field := &model.Field{
		Name: name, Docs: nested.Block.Docs, Syntax: model.Block, Role: model.Optional,
		Fields: r.blockFields(&nested.Block),
	}
	r.nest(field, nested.Nesting)
	if field.MinItems > 0 {
		field.Role = model.Required
	}
	if field.Nesting == model.Object {
		field.MaxItems = 1
	}
	if field.IsSingle() {
		field.Shape = model.Object
		if r.style == config.ListStyle {
			field.Shape = model.List
		}
	}
	return field
}

func (r *fieldReader) attribute(name string, attribute *schema.Attribute) *model.Field {
	field := &model.Field{
		Name: name, Docs: attribute.Docs,
		Computed: attribute.Computed, Sensitive: attribute.Sensitive, WriteOnly: attribute.WriteOnly,
	}
	if nested := attribute.NestedType; nested != nil {
		field.Syntax = model.NestedAttribute
		r.nest(field, nested.Nesting)
		for name, attribute := range nested.Attributes {
			field.Fields = append(field.Fields, r.attribute(name, attribute))
		}
		SortedByName(field.Fields)
	} else {
		SetType(field, attribute.Type.Type)
	}
	switch {
	case attribute.Required:
		field.Role = model.Required
	case attribute.Optional:
		field.Role = model.Optional
	default:
		model.Visit(field.Fields, func(inner *model.Field, _ model.Path) bool {
			inner.Role = model.ReadOnly
			return true
		})
	}
	return field
}

func (r *fieldReader) nest(field *model.Field, nesting schema.Nesting) {
	shape, known := nestings[nesting.Mode]
	if !known {
		r.err = fmt.Errorf("%q has the unknown nesting mode %q; upgrade tfmodgen, or leave the type out with --exclude",
			field.Name, nesting.Mode)
	}
	SetNesting(field, shape)
	field.MinItems, field.MaxItems = max(nesting.MinItems, 0), max(nesting.MaxItems, 0)
}

// SetNesting gives a field its shape. Callers pass a set as a list.
func SetNesting(f *model.Field, nesting model.Shape) {
	f.Nesting, f.Shape = nesting, nesting
	if nesting == model.Set {
		f.Shape = model.List
	}
}

// SetType opens an object type, or a collection of one, into fields, so that rules, docs and examples reach inside it.
func SetType(field *model.Field, ty cty.Type) {
	nesting, element := model.Object, ty
	switch {
	case ty.IsListType():
		nesting, element = model.List, ty.ElementType()
	case ty.IsSetType():
		nesting, element = model.Set, ty.ElementType()
	case ty.IsMapType():
		nesting, element = model.Map, ty.ElementType()
	}
	field.AnyType = !canConstrain(ty)
	if field.AnyType || !element.IsObjectType() {
		field.Type = ty
		return
	}
	field.Syntax = model.ObjectAttribute
	SetNesting(field, nesting)
	for name, memberType := range element.AttributeTypes() {
		member := &model.Field{Name: name, Role: model.Optional}
		SetType(member, memberType)
		field.Fields = append(field.Fields, member)
	}
	SortedByName(field.Fields)
}

// canConstrain reports whether a variable's type constraint can state ty without changing a value.
func canConstrain(ty cty.Type) bool {
	switch {
	case ty.IsPrimitiveType():
		return true
	case ty.IsCollectionType():
		return canConstrain(ty.ElementType())
	case ty.IsTupleType():
		return !slices.ContainsFunc(ty.TupleElementTypes(), func(element cty.Type) bool { return !canConstrain(element) })
	case ty.IsObjectType():
		for name, member := range ty.AttributeTypes() {
			if !model.CanBeTypeKey(name, len(ty.AttributeTypes())) || !canConstrain(member) {
				return false
			}
		}
		return true
	default:
		return false
	}
}

// SortedByName sorts fields in place, into the order that model.Find needs.
func SortedByName(fields []*model.Field) []*model.Field {
	slices.SortFunc(fields, func(a, b *model.Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}
