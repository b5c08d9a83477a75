// Package needs finds the providers and the version of Terraform that a module's code needs.
package needs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// constructs holds the release of Terraform that brought each block, argument, function and name that is newer than
// 1.3. A block or an argument is given by the types of the blocks around it.
var constructs = map[string]string{
	"check": "1.5", "import": "1.5", "import.for_each": "1.7", "import.identity": "1.12",
	"removed": "1.7", "removed.provisioner": "1.9",
	"ephemeral": "1.10", "variable.ephemeral": "1.10", "output.ephemeral": "1.10",
	"action": "1.14", "resource.lifecycle.action_trigger": "1.14",
	"output.type": "1.15", "module.ignore_nested_deprecations": "1.15", "variable.const": "1.15",
	"variable.deprecated": "1.15", "output.deprecated": "1.15",
	// Only OpenTofu has these.
	"resource.lifecycle.enabled": "1.11", "data.lifecycle.enabled": "1.11", "module.lifecycle": "1.11",

	"plantimestamp()": "1.5", "strcontains()": "1.5", "issensitive()": "1.8", "templatestring()": "1.9",
	"ephemeralasnull()": "1.10", "convert()": "1.15", "provider::": "1.8", "core::": "1.8",

	"terraform_data": "1.4", "terraform.applying": "1.10", crossValidation: "1.9",
}

const crossValidation = "a validation that reads more than its variable"

// earlierInOpenTofu holds the release of OpenTofu for the constructs that it had long before Terraform.
var earlierInOpenTofu = map[string]string{"variable.deprecated": "1.10", "output.deprecated": "1.10"}

// VersionUse is a place in the code that needs a version above 1.3.
type VersionUse struct {
	Version string
	// InOpenTofu is an earlier version of OpenTofu that will do, or else Version.
	InOpenTofu string
	Place      hcl.Range
}

// Terraform lists what in a module's own files needs a version above 1.3.
func Terraform(dir *load.Dir) (uses []VersionUse) {
	eachConstructOf(dir, func(construct string, place hcl.Range) {
		if version := constructs[construct]; version != "" {
			uses = append(uses, VersionUse{version, cmp.Or(earlierInOpenTofu[construct], version), place})
		}
	})
	return uses
}

func eachConstructOf(dir *load.Dir, use func(construct string, place hcl.Range)) {
	for _, file := range dir.Files {
		if !file.IsJSON() && !file.IsTofu() {
			eachConstruct(file.Syntax, "", use)
		}
	}
	for _, resource := range dir.Resources {
		use(resource.Type, resource.DefRange)
	}
	for _, variable := range dir.Variables {
		if variable.Syntax == nil {
			continue
		}
		isOther := func(reference hcl.Traversal) bool { return tfexpr.Referenced(reference, "var") != variable.Name }
		for _, validation := range variable.Syntax.Body.Blocks {
			for _, attribute := range load.InOrder(load.Attributes(validation.Body)) {
				if slices.ContainsFunc(attribute.Expr.Variables(), isOther) {
					use(crossValidation, attribute.Range)
				}
			}
		}
	}
}

func eachConstruct(body *hclsyntax.Body, above string, use func(construct string, place hcl.Range)) {
	for _, attribute := range load.InOrder(load.Attributes(body)) {
		use(above+attribute.Name, attribute.NameRange)
		eachConstructIn(attribute.Expr.(hclsyntax.Expression), use)
	}
	for _, block := range body.Blocks {
		use(above+block.Type, block.DefRange())
		eachConstruct(block.Body, above+block.Type+".", use)
	}
}

func eachConstructIn(expr hclsyntax.Expression, use func(construct string, place hcl.Range)) {
	for _, call := range tfexpr.FunctionCalls(expr) {
		use(tfexpr.FunctionName(call)+"()", call.NameRange)
		if namespace, _, hasOne := strings.Cut(call.Name, "::"); hasOne {
			use(namespace+"::", call.NameRange)
		}
	}
	for _, reference := range expr.Variables() {
		use("terraform."+tfexpr.Referenced(reference, "terraform"), reference.SourceRange())
	}
}
