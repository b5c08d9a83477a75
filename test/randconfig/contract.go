package randconfig

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/dump"
)

// This file restates the rules by which a module names and shapes its interface.

var reservedVariables = strings.Fields("source version providers count for_each lifecycle depends_on locals provider _")

var metaArguments = strings.Fields("count for_each provider depends_on lifecycle provisioner connection locals _")

func single(b *tfjson.SchemaBlockType) bool {
	return b.NestingMode == tfjson.SchemaNestingModeSingle || b.NestingMode == tfjson.SchemaNestingModeGroup || b.MaxItems == 1
}

func expressible(name string, b *tfjson.SchemaBlockType) bool {
	return name != "dynamic" && b.NestingMode != tfjson.SchemaNestingModeMap
}

// mayBeUntyped reports whether a type constraint cannot spell all of t.
func mayBeUntyped(t cty.Type) bool {
	switch {
	case t.IsCollectionType():
		return mayBeUntyped(t.ElementType())
	case t.IsTupleType():
		return slices.ContainsFunc(t.TupleElementTypes(), mayBeUntyped)
	case t.IsObjectType():
		for name, field := range t.AttributeTypes() {
			if !hclsyntax.ValidIdentifier(name) || name == "for" && len(t.AttributeTypes()) == 1 || mayBeUntyped(field) {
				return true
			}
		}
	}
	return t == cty.DynamicPseudoType
}

// renamed puts the type's last word in front of name, or the whole type name if that is taken.
func renamed(t dump.Type, name string) string {
	short := t.Name[strings.LastIndex(t.Name, "_")+1:] + "_" + name
	if t.Block.Attributes[short] != nil || t.Block.NestedBlocks[short] != nil || !hclsyntax.ValidIdentifier(short) {
		return t.Name + "_" + name
	}
	return short
}

func variableName(t dump.Type, name string) string {
	if slices.Contains(reservedVariables, name) || !hclsyntax.ValidIdentifier(name) {
		return renamed(t, name)
	}
	return name
}

// Output is an output that a type's module must have.
type Output struct {
	Name      string
	Member    string // the attribute or block that it stands for
	Sensitive bool
}

// Outputs returns the outputs for t's attributes and blocks, and the name of the one that holds them all.
func Outputs(t dump.Type) (outputs []Output, all string) {
	all = "this"
	add := func(member string, hidden bool) {
		if member == "timeouts" {
			return
		}
		name := member
		if !hclsyntax.ValidIdentifier(name) {
			name = renamed(t, name)
		}
		if name == "this" {
			all = renamed(t, name)
		}
		outputs = append(outputs, Output{name, member, hidden})
	}
	for _, name := range slices.Sorted(maps.Keys(t.Block.Attributes)) {
		if a := t.Block.Attributes[name]; !a.WriteOnly && !a.Deprecated {
			add(name, attributeHas(a, isSensitive))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.Block.NestedBlocks)) {
		if b := t.Block.NestedBlocks[name].Block; !b.Deprecated {
			add(name, blockHas(b, isSensitive))
		}
	}
	return outputs, all
}

// NeedsEphemeralValues reports whether t's module needs Terraform 1.10 or later.
func NeedsEphemeralValues(t dump.Type) bool {
	return t.Kind == dump.Ephemeral || blockHas(t.Block, isWriteOnly)
}

func isWriteOnly(a *tfjson.SchemaAttribute) bool { return a.WriteOnly }

func isSensitive(a *tfjson.SchemaAttribute) bool { return a.Sensitive }

func attributeHas(a *tfjson.SchemaAttribute, match func(*tfjson.SchemaAttribute) bool) bool {
	nested := a.AttributeNestedType
	return match(a) || nested != nil && blockHas(&tfjson.SchemaBlock{Attributes: nested.Attributes}, match)
}

func blockHas(block *tfjson.SchemaBlock, match func(*tfjson.SchemaAttribute) bool) bool {
	for _, a := range block.Attributes {
		if attributeHas(a, match) {
			return true
		}
	}
	for _, b := range block.NestedBlocks {
		if blockHas(b.Block, match) {
			return true
		}
	}
	return false
}
