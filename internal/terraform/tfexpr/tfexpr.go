// Package tfexpr reads, evaluates and spells pieces of Terraform's expressions.
package tfexpr

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// StepName gives the name in .name or ["name"].
func StepName(step hcl.Traverser) (name string, isName bool) {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name, true
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String {
			return step.Key.AsString(), true
		}
	}
	return "", false
}

// AttributeNames lists the names after dots, and passes over indexes.
func AttributeNames(steps hcl.Traversal) (names []string) {
	for _, step := range steps {
		if attribute, isName := step.(hcl.TraverseAttr); isName {
			names = append(names, attribute.Name)
		}
	}
	return names
}

// Literal spells a value.
func Literal(value cty.Value) string { return string(hclwrite.TokensForValue(value).Bytes()) }

// Quote spells a string, in which nothing is then a template.
func Quote(text string) string { return Literal(cty.StringVal(text)) }

// IsIdentifier reports whether HCL can spell name without quotes.
func IsIdentifier(name string) bool {
	for i := range len(name) {
		c := name[i]
		if common := c >= 'a' && c <= 'z' || c == '_' || i > 0 && c >= '0' && c <= '9'; !common {
			// hcl's own check is too slow to ask about every name, and skips a byte-order mark.
			return hclsyntax.ValidIdentifier(name) && !strings.HasPrefix(name, "\ufeff")
		}
	}
	return name != ""
}

// IsMapping reports whether a value is an object or a map, and not null.
func IsMapping(value cty.Value) bool {
	return !value.IsNull() && (value.Type().IsObjectType() || value.Type().IsMapType())
}
