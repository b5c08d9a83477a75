// Package tfexpr reads, evaluates and spells pieces of Terraform's expressions.
package tfexpr

import (
	"github.com/hashicorp/hcl/v2"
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

// Literal spells a value.
func Literal(value cty.Value) string { return string(hclwrite.TokensForValue(value).Bytes()) }

// Quote spells a string, in which nothing is then a template.
func Quote(text string) string { return Literal(cty.StringVal(text)) }
