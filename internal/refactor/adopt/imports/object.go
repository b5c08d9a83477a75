package imports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// object is one thing to import.
type object struct {
	address     string
	place       hcl.Range
	importFile  *load.File
	importBlock *hclsyntax.Block
	// declared is the generated block if that is in the directory already. resource is the block, wherever it is from.
	declared, resource *load.Resource
	isSkipped          bool
	refusal            *refactor.Refusal

	// top holds the block's own items, and items those at every depth.
	top, items []*item
	// choices holds what has been decided of each item, and proved the same as of the last trial that passed.
	choices, proved map[*item]choice
	// step counts the steps of cleaning that have been taken.
	step    int
	secrets map[*item]*secret
	// values holds the attributes that the provider has read. It is null until a trial has given a plan.
	values    cty.Value
	isPending bool
	// updated holds the paths that Terraform updates at the import, whatever the block says.
	updated map[string]bool
	// readers are the objects that refer to this one.
	readers []*object
}

// item is an argument, a block, or an object in a nested attribute.
type item struct {
	// field is nil for what has to stay, such as a meta-argument or an element of a list.
	field *model.Field
	// path joins the names that lead to the item. at has the indexes too.
	path string
	at   cty.Path
	// An item with no expr has inner ones, between its opening and its closing. With no closing, it is only its opening.
	opening, closing string
	inner            []*item
	expr             hclsyntax.Expression
	value            cty.Value
	// references replace literals in expr.
	references []edit.Edit
}

type choice struct {
	isDropped bool
	// isNeeded is set once a trial has failed without the item.
	isNeeded bool
	// code, if set, stands in the place of the value.
	code string
}

func (o *object) isHidden() bool { return o.isSkipped || o.refusal != nil }

func (o *object) refuse(format string, args ...any) {
	o.refusal = refactor.Refuse(call.Import, o.place, format, args...)
}

// read takes a block apart, and takes the first step of cleaning it.
func (s *session) read(o *object, resource *load.Resource) {
	o.resource, o.choices, o.secrets = resource, map[*item]choice{}, map[*item]*secret{}
	o.values = cty.NullVal(cty.DynamicPseudoType)
	source := s.dir.ProviderSource(resource.ProviderName())
	fields, found := s.options.Secrets.Fields(source, resource)
	if !found {
		o.refuse("there is no schema of %s in %s; use --dir, or add it with --provider", resource.Type, source)
		return
	}
	o.start(fields)
}

func (o *object) start(fields []*model.Field) {
	r := itemReader{object: o, allowsBlocks: true}
	model.Visit(fields, func(field *model.Field, _ model.Path) bool {
		r.allowsBlocks = r.allowsBlocks && field.Syntax != model.NestedAttribute
		return r.allowsBlocks
	})
	o.top = r.body(&item{}, fields, o.resource.Syntax.Body)
	for _, it := range o.items {
		if it.isSecret() && it.field.Role == model.Required {
			o.addSecret(it)
		}
	}
	o.takeStep()
}

type itemReader struct {
	object *object
	// allowsBlocks is set if Terraform takes blocks for a list of objects. Those can leave attributes out.
	allowsBlocks bool
}

func (r itemReader) add(outer *item, field *model.Field, name string) *item {
	it := &item{field: field, path: strings.TrimPrefix(outer.path+"."+name, "."), at: outer.at.GetAttr(name)}
	r.object.items = append(r.object.items, it)
	return it
}

func (r itemReader) body(outer *item, fields []*model.Field, body *hclsyntax.Body) (items []*item) {
	count := map[string]int{}
	for _, node := range edit.Items(body) {
		if attribute, isAttribute := node.(*hclsyntax.Attribute); isAttribute {
			items = append(items, r.argument(outer, model.Find(fields, attribute.Name), attribute.Name, attribute.Expr)...)
			continue
		}
		block := node.(*hclsyntax.Block)
		field := model.Find(fields, block.Type)
		if field == nil || len(block.Labels) > 0 {
			items = append(items, &item{opening: "\n" + string(block.Range().SliceBytes(r.object.resource.File.Bytes))})
			continue
		}
		it := r.block(outer, field, count[block.Type])
		it.inner = r.body(it, field.Fields, block.Body)
		items = append(items, it)
		count[block.Type]++
	}
	return items
}

func (r itemReader) block(outer *item, field *model.Field, index int) *item {
	it := r.add(outer, field, field.Name)
	it.opening, it.closing = field.Name+" {", "}"
	if field.Nesting != model.Object {
		it.at = it.at.IndexInt(index)
	}
	return it
}

func (r itemReader) argument(outer *item, field *model.Field, name string, expr hclsyntax.Expression) (items []*item) {
	objects := objectsIn(expr)
	isList := field != nil && field.Syntax == model.ObjectAttribute && field.Shape == model.List
	if isList && r.allowsBlocks && objects != nil {
		for i, object := range objects {
			it := r.block(outer, field, i)
			it.inner = r.attributes(it, field, object)
			items = append(items, it)
		}
		return items
	}
	it := r.add(outer, field, name)
	it.opening = call.ObjectKey(name) + " = "
	single, isObject := expr.(*hclsyntax.ObjectConsExpr)
	switch isNested := field != nil && field.Syntax == model.NestedAttribute; {
	case isNested && isObject && field.Nesting == model.Object && hasNames(single):
		it.opening, it.closing, it.inner = it.opening+"{", "}", r.attributes(it, field, single)
	case isNested && objects != nil:
		it.opening, it.closing = it.opening+"[", "]"
		for i, object := range objects {
			element := &item{path: it.path, at: it.at.IndexInt(i), opening: "{", closing: "},"}
			element.inner = r.attributes(element, field, object)
			it.inner = append(it.inner, element)
		}
	default:
		it.expr = expr
		it.value, _ = tfexpr.Evaluate(expr, nil)
	}
	return []*item{it}
}

func (r itemReader) attributes(outer *item, field *model.Field, object *hclsyntax.ObjectConsExpr) (items []*item) {
	for _, attribute := range object.Items {
		name, _ := tfexpr.KeyName(attribute)
		items = append(items, r.argument(outer, model.Find(field.Fields, name), name, attribute.ValueExpr)...)
	}
	return items
}

// objectsIn gives the elements of a list that is written out and holds only objects, or nil.
func objectsIn(expr hcl.Expression) (objects []*hclsyntax.ObjectConsExpr) {
	elements, _ := hcl.ExprList(expr)
	for _, element := range elements {
		object, isObject := element.(*hclsyntax.ObjectConsExpr)
		if !isObject || !hasNames(object) {
			return nil
		}
		objects = append(objects, object)
	}
	return objects
}

func hasNames(object *hclsyntax.ObjectConsExpr) bool {
	return !slices.ContainsFunc(object.Items, func(attribute hclsyntax.ObjectConsItem) bool {
		_, isName := tfexpr.KeyName(attribute)
		return !isName
	})
}

// text gives the object's variables and its resource block.
func (o *object) text() string {
	var code strings.Builder
	for _, secret := range o.usedSecrets() {
		code.WriteString(secret.declaration(o.address) + "\n")
	}
	var body strings.Builder
	o.write(&body, o.top)
	comments := ""
	if o.declared != nil {
		before := string(o.declared.Syntax.Range().SliceBytes(o.declared.File.Bytes))
		comments = edit.LostComments(strings.ReplaceAll(before, "null # sensitive", "null"), body.String(), "\n")
	}
	fmt.Fprintf(&code, "resource %q %q {\n%s%s}", o.resource.Type, o.resource.Name, comments, body.String())
	return code.String()
}

func (o *object) write(code *strings.Builder, items []*item) {
	// Arguments come before blocks, with a name first.
	rank := func(it *item) int {
		switch {
		case it.expr != nil && (it.field == nil || it.field.Name == "name"):
			return 0
		case it.expr != nil || strings.Contains(it.opening, "=") && it.closing != "":
			return 1
		}
		return 2
	}
	items = o.kept(items)
	slices.SortStableFunc(items, func(a, b *item) int { return rank(a) - rank(b) })
	for i, it := range items {
		if i > 0 && rank(it) == 2 && it.field != nil {
			code.WriteString("\n")
		}
		code.WriteString(it.opening)
		switch {
		case o.secrets[it] != nil:
			code.WriteString("var." + o.secrets[it].name)
		case o.choices[it].code != "":
			code.WriteString(o.choices[it].code)
		case it.expr != nil:
			place := it.expr.Range()
			code.WriteString(edit.Apply(o.resource.File.Bytes, place.Start.Byte, place.End.Byte, it.references))
		case len(o.kept(it.inner)) > 0:
			code.WriteString("\n")
			o.write(code, it.inner)
		}
		code.WriteString(it.closing + "\n")
	}
}

func (o *object) kept(items []*item) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return o.choices[it].isDropped })
}

// written lists the items that the block has now, at every depth.
func (o *object) written(items []*item) (all []*item) {
	for _, it := range o.kept(items) {
		all = append(append(all, it), o.written(it.inner)...)
	}
	return all
}
