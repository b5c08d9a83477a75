package starter

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk"
)

// Blueprint is a first blueprint: a type, and the children that its schema suggests.
type Blueprint struct {
	Primary  *model.Resource
	Children []Child
}

// NewBlueprint reads a resource type and looks for its children.
func NewBlueprint(target model.Target) (*Blueprint, error) {
	primary, err := walk.ReadResource(target)
	if err != nil {
		return nil, err
	}
	children, err := Children(primary)
	return &Blueprint{primary, children}, err
}

// DefaultName is the type without its provider's name.
func (b *Blueprint) DefaultName() string {
	_, name, _ := strings.Cut(b.Primary.Type, "_")
	if !tfexpr.IsIdentifier(name) || name == b.Primary.Provider.Folder {
		return b.Primary.Type
	}
	return name
}

// Code gives the blueprint's main.tf. No comment in it would be wrong in the generated module, which keeps comments.
func (b *Blueprint) Code() []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body()
	b.appendResource(body, b.Primary, model.Label)
	var deprecated []string
	for _, child := range b.Children {
		if child.Resource.Deprecated {
			deprecated = append(deprecated, child.Resource.Type)
			continue
		}
		body.AppendNewline()
		b.appendChild(body, child)
	}
	if len(deprecated) > 0 {
		body.AppendNewline()
		comment(body, "Left out, as deprecated: "+strings.Join(deprecated, ", ")+".")
	}
	return file.Bytes()
}

func (b *Blueprint) appendResource(body *hclwrite.Body, resource *model.Resource, label string) *hclwrite.Body {
	block := body.AppendNewBlock("resource", []string{resource.Type, label}).Body()
	if resource.NeedsProviderArgument() {
		block.SetAttributeTraversal("provider", reference(resource.Provider.LocalName()))
	}
	return block
}

func (b *Blueprint) appendChild(body *hclwrite.Body, child Child) {
	label := b.label(child)
	variable := hclwrite.TokensForTraversal(reference("var", label))
	inputs := slices.DeleteFunc(slices.Clone(child.Resource.Fields), func(field *model.Field) bool {
		return !walk.IsOpened(field) || slices.ContainsFunc(child.Wires, func(w Wire) bool {
			return w.Argument == field.Name
		})
	})
	if len(inputs) == 0 {
		// With nothing to set, the member gets no variable of its own to switch it on.
		declared := body.AppendNewBlock("variable", []string{label}).Body()
		declared.SetAttributeValue("description",
			cty.StringVal(fmt.Sprintf("Whether to make the `%s`.", child.Resource.Type)))
		declared.SetAttributeTraversal("type", reference("bool"))
		declared.SetAttributeValue("default", cty.False)
		body.AppendNewline()
	}
	block := b.appendResource(body, child.Resource, label)
	isMap := slices.ContainsFunc(inputs, tellsInstancesApart)
	switch {
	case len(inputs) == 0:
		block.SetAttributeRaw("count", append(variable, tokens("? 1 : 0")...))
	case isMap:
		block.SetAttributeRaw("for_each", variable)
	default:
		block.SetAttributeRaw("count", append(variable, tokens("== null ? 0 : 1")...))
	}
	block.AppendNewline()
	for _, wire := range child.Wires {
		block.SetAttributeTraversal(wire.Argument, reference(b.Primary.Type, model.Label, wire.Attribute))
	}
	if name := stringField(child.Resource, "name"); isMap && slices.Contains(inputs, name) && name.Role == model.Required {
		block.SetAttributeRaw("name", hclwrite.TokensForFunctionCall("coalesce",
			hclwrite.TokensForTraversal(reference("each", "value", "name")),
			hclwrite.TokensForTraversal(reference("each", "key"))))
	}
}

// tellsInstancesApart reports whether a required argument names the child, or something that it joins to the parent.
// A schema does not say whether a parent can have several of a child, and this is the best sign.
func tellsInstancesApart(field *model.Field) bool {
	word := field.Name[strings.LastIndex(field.Name, "_")+1:]
	isName := field.Type == cty.String &&
		slices.Contains([]string{"name", "id", "arn", "identifier", "key", "member"}, word)
	return field.Role == model.Required && field.Shape == model.Plain && (isName || word == "members")
}

// label is what the child's type adds to the primary's. It is also the name of the member's variable, so it has to be
// free.
func (b *Blueprint) label(child Child) string {
	label := strings.TrimPrefix(child.Resource.Type, b.Primary.Type+"_")
	if !tfexpr.IsIdentifier(label) {
		return child.Resource.Type
	}
	if field := model.Find(b.Primary.Fields, label); addrs.CallMeta(label) != addrs.NotMeta || label == model.Label ||
		field != nil && walk.IsOpened(field) {
		return label + "_settings"
	}
	return label
}

func reference(root string, names ...string) hcl.Traversal {
	traversal := hcl.Traversal{hcl.TraverseRoot{Name: root}}
	for _, name := range names {
		traversal = append(traversal, hcl.TraverseAttr{Name: name})
	}
	return traversal
}

// BlueprintBlock is a new blueprint block.
type BlueprintBlock struct {
	Name string
	// Providers holds labels of provider blocks.
	Providers []string
}

// Configure returns the configuration with these blocks added. src is nil for a new file.
func Configure(src []byte, providers []*Provider, blueprints []BlueprintBlock) []byte {
	file := hclwrite.NewEmptyFile()
	if src == nil {
		file = newConfig()
	} else if len(src) > 0 && !bytes.HasSuffix(src, []byte("\n")) {
		file.Body().AppendNewline()
	}
	body := file.Body()
	for _, provider := range providers {
		body.AppendNewline()
		block := body.AppendBlock(provider.block()).Body()
		block.AppendNewline()
		comment(block, "The types that also get a plain module.")
		block.SetAttributeValue("include", cty.EmptyTupleVal)
	}
	for _, blueprint := range blueprints {
		body.AppendNewline()
		block := body.AppendNewBlock("blueprint", []string{blueprint.Name}).Body()
		var labels []cty.Value
		for _, label := range blueprint.Providers {
			labels = append(labels, cty.StringVal(label))
		}
		if len(labels) > 0 {
			block.SetAttributeValue("providers", cty.ListVal(labels))
		}
	}
	added := file.Bytes()
	if bytes.Contains(src, []byte("\r\n")) {
		added = bytes.ReplaceAll(added, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(src, added)
}
