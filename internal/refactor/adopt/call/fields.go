package call

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Item is an argument or a block, with its comments.
type Item struct {
	Node hclsyntax.Node
	Note edit.Note
}

// Items takes apart the resource, or a block in it.
func (w *Writer) Items(block *hclsyntax.Block) (items []Item, layout edit.Layout) {
	nodes, notes, layout := edit.NotesIn(w.resource.File.Bytes, block)
	for i, node := range nodes {
		items = append(items, Item{node, *notes[i]})
	}
	return items, layout
}

// FieldItems is all that a body says about one field: an argument, or any number of blocks.
type FieldItems struct {
	// Field is nil for a meta-argument.
	Field *model.Field
	Items []Item
}

// ByField gathers each field's items where its first one stands, and checks the fields that the body leaves out.
func (w *Writer) ByField(fields []*model.Field, items []Item, place hcl.Range, isTop bool) (all []FieldItems) {
	position := map[*model.Field]int{}
	var add func(items []Item, mayBeMeta bool)
	add = func(items []Item, mayBeMeta bool) {
		for _, item := range items {
			name, isBlock := nameOf(item.Node)
			field := model.Find(fields, name)
			switch i, isListed := position[field]; {
			case mayBeMeta && isBlock && name == "_":
				escaped, _ := w.Items(item.Node.(*hclsyntax.Block))
				add(escaped, false)
			case mayBeMeta && isMeta(item.Node):
				all = append(all, FieldItems{Items: []Item{item}})
			case field == nil || field.Role == model.ReadOnly:
				w.Refuse(NoSchema, item.Node.Range(), "the schema has no argument %q here; "+ReadOwnSchema, name)
			case isListed:
				all[i].Items = append(all[i].Items, item)
			default:
				position[field] = len(all)
				all = append(all, FieldItems{field, []Item{item}})
			}
		}
	}
	add(items, isTop)
	for _, field := range fields {
		if _, isListed := position[field]; !isListed {
			w.checkUnset(field, place)
		}
	}
	return all
}

// ReadOwnSchema is the advice for code that does not fit the schema.
const ReadOwnSchema = "read it from the version that this directory uses"

func isMeta(node hclsyntax.Node) bool {
	if block, isBlock := node.(*hclsyntax.Block); isBlock {
		return addrs.ResourceMeta(block.Type) == addrs.MetaBlock
	}
	return addrs.ResourceMeta(node.(*hclsyntax.Attribute).Name) == addrs.MetaArgument
}

func nameOf(node hclsyntax.Node) (name string, isBlock bool) {
	if block, isBlock := node.(*hclsyntax.Block); isBlock {
		return tfexpr.BlockName(block), true
	}
	return node.(*hclsyntax.Attribute).Name, false
}

// EntryFor gives a field's entry, which has no key if the module needs none, and its write-only part.
func (w *Writer) EntryFor(given FieldItems) (entry Entry, writeOnly string) {
	field, first := given.Field, given.Items[0]
	entry = Entry{Key: ObjectKey(field.Name), Note: first.Note}
	var value Value
	var expr hclsyntax.Expression
	switch attribute, isAttribute := first.Node.(*hclsyntax.Attribute); {
	case isAttribute && (len(given.Items) > 1 || field.Syntax == model.Block):
		w.Refuse(NoSchema, attribute.NameRange, "%q does not fit the schema as an argument", field.Name)
	case isAttribute:
		expr = attribute.Expr
		value.WriteOnly = w.inspect(field, expr)
		value.Plain = w.ValueText(attribute)
	default:
		value = w.Blocks(given, &entry)
	}
	entry.Value = value.Plain
	if !w.isPassed(field, value.Plain, expr, first.Node.Range()) {
		entry.Key = ""
		if value.WriteOnly != "" {
			w.Refuse(HouseRules, first.Node.Range(),
				"a house rule makes %q, so the module has no input for the write-only values in it", field.Name)
		}
	}
	return entry, value.WriteOnly
}

// CheckMarkedNull refuses an argument that goes into an object, if it can be both null and sensitive. The conversion
// to a variable's type drops the mark of a null, and Terraform plans an update for that.
func (w *Writer) CheckMarkedNull(given FieldItems) {
	attribute, isAttribute := given.Items[0].Node.(*hclsyntax.Attribute)
	if !isAttribute || given.Field.Sensitive || tfexpr.IsNull(attribute.Expr) {
		return
	}
	if expr := attribute.Expr; w.dir.ShowsNull(expr) && w.dir.MayBeNull(expr) && w.secrets.OnWhole(w.dir, expr) {
		w.Refuse(Sensitive, expr.Range(),
			"%q may be null and sensitive at once, and a module would drop that mark", attribute.Name)
	}
}

// FieldsAlong gives the fields that the steps into a resource go through, as far as the schema names them.
func FieldsAlong(fields []*model.Field, steps hcl.Traversal) (path model.Path) {
	for i := 0; i < len(steps); i++ {
		name, _ := tfexpr.StepName(steps[i])
		field := model.Find(fields, name)
		if field == nil {
			break
		}
		path, fields = append(path, field), field.Fields
		if field.Nesting != model.Object {
			i++ // the index or key
		}
	}
	return path
}
