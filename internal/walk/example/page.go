package example

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/sample"
)

// FromPage gives the values of a block of the resource's type in the code on its page. It takes the first that fits the
// schema, sets nothing deprecated, is whole and needs no other resource, or else the first that fits. References are
// replaced by made-up values. It gives nil if no block fits.
func FromPage(resource *model.Resource, snippets []string) (first map[string]cty.Value) {
	for _, snippet := range snippets {
		file, _ := load.Parse("example.tf", []byte(snippet))
		if file == nil {
			continue
		}
		reader := newReader(file.Syntax.Blocks)
		for _, block := range file.Syntax.Blocks {
			if block.Type != string(resource.Kind) || len(block.Labels) != 2 || block.Labels[0] != resource.Type {
				continue
			}
			standsAlone := !readsResource(block.Body) && !omission.Match(block.Range().SliceBytes(file.Bytes))
			if first != nil && !standsAlone {
				continue
			}
			fit := &fitter{yields: true}
			values := completePage(resource, fit.members(resource.Fields, reader.body(block.Body, resource.Type, true)))
			switch {
			case fit.isUnfit || values == nil:
			case standsAlone:
				return values
			default:
				first = values
			}
		}
	}
	return first
}

// omission matches the comment by which a page leaves out part of a block, as in "# ... other configuration ...".
var omission = regexp.MustCompile(`(?m)^\s*(#|//).*(\.\.\.|…)`)

// readsResource tells a resource from a data source or a variable by the underscore in its type.
func readsResource(body *hclsyntax.Body) bool {
	for name, attribute := range body.Attributes {
		isResource := func(reference hcl.Traversal) bool { return strings.Contains(reference.RootName(), "_") }
		if addrs.ResourceMeta(name) == addrs.NotMeta && slices.ContainsFunc(attribute.Expr.Variables(), isResource) {
			return true
		}
	}
	return slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool { return readsResource(block.Body) })
}

// body gives a block's arguments, and a list for each type of nested block.
func (r *reader) body(body *hclsyntax.Body, typeName string, isTop bool) map[string]cty.Value {
	members := map[string]cty.Value{}
	isMeta := func(name string) bool { return isTop && addrs.ResourceMeta(name) != addrs.NotMeta }
	for name, attribute := range body.Attributes {
		switch {
		case isMeta(name):
		case sample.Place{Type: typeName, Name: name}.NamesPrerequisite():
			members[name] = madeUp
		default:
			members[name] = r.value(attribute.Expr)
		}
	}
	blocks := map[string][]cty.Value{}
	for _, block := range body.Blocks {
		if !isMeta(block.Type) {
			blocks[block.Type] = append(blocks[block.Type], cty.ObjectVal(r.body(block.Body, typeName, false)))
		}
	}
	for name, objects := range blocks {
		members[name] = cty.TupleVal(objects)
	}
	return members
}

// completePage makes up what is not known or is missing. It gives nil if there is nothing, or something deprecated.
func completePage(resource *model.Resource, values map[string]cty.Value) map[string]cty.Value {
	root := &model.Field{Shape: model.Object, Role: model.Required, Fields: resource.Fields}
	object := cty.ObjectVal(values)
	if len(values) == 0 || setsDeprecated(root, object) {
		return nil
	}
	completed, _ := cty.Transform(maker{typeName: resource.Type}.value(root, object, cty.NilVal), compactJSON)
	return completed.AsValueMap()
}

func setsDeprecated(field *model.Field, value cty.Value) bool {
	if field.Deprecated && field.Role != model.Required {
		return true
	}
	if field.Shape == model.Plain || !value.IsKnown() {
		return false
	}
	for _, object := range field.Objects(value) {
		for name, member := range object.AsValueMap() {
			if setsDeprecated(model.Find(field.Fields, name), member) {
				return true
			}
		}
	}
	return false
}

// compactJSON spells a JSON document as jsonencode would, so that the example can show it as a call of that.
func compactJSON(_ cty.Path, value cty.Value) (cty.Value, error) {
	if value.Type() != cty.String || value.IsNull() {
		return value, nil
	}
	if document := tfexpr.DecodeDocument(value.AsString()); document != cty.NilVal {
		return tfexpr.EncodeDocument(document), nil
	}
	return value, nil
}

// pageValues gives the example that was saved from the resource's page, or nil if it does not fit the schema as it
// is now, sets what a house rule hides, or has been refused by the provider.
func pageValues(resource *model.Resource) map[string]cty.Value {
	saved, learned := resource.Described(), resource.Hints()
	if len(saved.Example) == 0 || learned.PageRefused && learned.Page == saved.ExampleFingerprint() {
		return nil
	}
	fit := &fitter{yields: true}
	if values := fit.members(resource.Fields, saved.Example); !fit.isUnfit {
		return values
	}
	return nil
}
