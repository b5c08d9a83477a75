package walk

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// constructs holds the release of Terraform that brought each block, argument, function and name that is newer than 1.3.
// A block or an argument is given by the types of the blocks around it.
var constructs = map[string]string{
	"check": "1.5", "import": "1.5", "import.for_each": "1.7", "import.identity": "1.12",
	"removed": "1.7", "removed.provisioner": "1.9", "ephemeral": withEphemeral,
	"variable.ephemeral": withEphemeral, "output.ephemeral": withEphemeral,
	"action": "1.14", "resource.lifecycle.action_trigger": "1.14",
	"output.type": "1.15", "module.ignore_nested_deprecations": "1.15", "variable.const": "1.15",
	"resource.lifecycle.enabled": "1.11", "data.lifecycle.enabled": "1.11", "module.lifecycle": "1.11", // OpenTofu's

	"plantimestamp()": "1.5", "strcontains()": "1.5", "issensitive()": "1.8", "templatestring()": "1.9",
	"ephemeralasnull()": withEphemeral, "convert()": "1.15", "provider::": "1.8", "core::": "1.8",

	"terraform_data": "1.4", "terraform.applying": withEphemeral,
	crossValidation: withCrossValidation, writeOnlyArgument: withWriteOnly,
}

// These constructs have no keyword.
const (
	crossValidation   = "a validation that reads more than its variable"
	writeOnlyArgument = "a write-only argument"
)

// constructsOfOpenTofuFirst came with OpenTofu 1.10, long before Terraform 1.15. One required_version holds for both
// programs, so they need 1.15 only if the blueprint states no version of its own.
var constructsOfOpenTofuFirst = []string{"variable.deprecated", "output.deprecated"}

// code lists the blueprint's own module and the child modules in its folder.
func (b *blueprintBuilder) code() []*load.Dir {
	return append([]*load.Dir{b.Blueprint.Code}, b.Blueprint.Children...)
}

// newestOfCode returns the Terraform version that the blueprint's code needs, if that is above the given one.
func (b *blueprintBuilder) newestOfCode(needed string) string {
	statesVersion := len(b.Blueprint.Code.RequiredVersions()) > 0
	use := func(construct string, place hcl.Range) {
		since := constructs[construct]
		if slices.Contains(constructsOfOpenTofuFirst, construct) {
			since = map[bool]string{true: "1.10", false: "1.15"}[statesVersion]
		}
		if since == "" {
			return
		}
		if isBelow(b.primary.rules.minTerraform, since) {
			b.fail(place, "Code too new", "This needs Terraform %s. Raise min_terraform, or take it out.", since)
		}
		if isBelow(version.Must(version.NewVersion(needed)), since) {
			needed = since
		}
	}
	for _, dir := range b.code() {
		eachConstructOf(dir, use)
	}
	for _, resource := range b.childResources {
		model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
			isWritten := slices.ContainsFunc(argumentsAt(resource.Written, path), func(e hcl.Expression) bool { return e != nil })
			if isWritten && field.WriteOnly {
				use(writeOnlyArgument, resource.Written.DefRange)
			}
			return slices.ContainsFunc(field.Fields, holdsWriteOnly)
		})
	}
	return needed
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
		for _, validation := range variable.Syntax.Body.Blocks {
			eachAttribute(validation.Body, func(attribute *hclsyntax.Attribute) {
				isOther := func(reference hcl.Traversal) bool { return referencedVariable(reference) != variable.Name }
				if slices.ContainsFunc(attribute.Expr.Variables(), isOther) {
					use(crossValidation, attribute.Range())
				}
			})
		}
	}
}

func eachConstruct(body *hclsyntax.Body, above string, use func(construct string, place hcl.Range)) {
	for _, attribute := range inFileOrder(body) {
		use(above+attribute.Name, attribute.NameRange)
		eachConstructIn(attribute.Expr, use)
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

// providerUse is a place where code needs a provider, by its local name.
type providerUse struct {
	name  string
	place hcl.Range
	// resource is nil if that is not for a resource, data or ephemeral block.
	resource   *load.Resource
	isFunction bool
}

// providerUses also finds the providers of actions, of functions, of removed resources and of those passed to a child.
func providerUses(dir *load.Dir) (uses []providerUse) {
	for _, resource := range dir.Resources {
		uses = append(uses, providerUse{name: resource.ProviderName(), place: resource.DefRange, resource: resource})
	}
	for _, file := range dir.Files {
		if file.IsJSON() {
			continue
		}
		for _, block := range file.Syntax.Blocks {
			for _, name := range providersOf(block) {
				uses = append(uses, providerUse{name: name, place: block.DefRange()})
			}
		}
		for _, call := range tfexpr.FunctionCalls(file.Syntax) {
			if parts := strings.Split(call.Name, "::"); len(parts) > 2 && parts[0] == "provider" {
				uses = append(uses, providerUse{name: parts[1], place: call.NameRange, isFunction: true})
			}
		}
	}
	return uses
}

func providersOf(block *hclsyntax.Block) (names []string) {
	arguments := block.Body.Attributes
	roots := func(expr hcl.Expression) (names []string) {
		for _, reference := range expr.Variables() {
			names = append(names, reference.RootName())
		}
		return names
	}
	var types []string
	switch {
	case block.Type == "module" && arguments["providers"] != nil:
		pairs, _ := hcl.ExprMap(arguments["providers"].Expr)
		for _, pair := range pairs {
			names = append(names, roots(pair.Value)...)
		}
		return slices.DeleteFunc(names, func(name string) bool { return slices.Contains([]string{"each", "var", "local"}, name) })
	case block.Type == "provider":
		return block.Labels
	case block.Type == "action" && arguments["provider"] != nil:
		return roots(arguments["provider"].Expr)
	case block.Type == "action" && len(block.Labels) > 0:
		types = block.Labels[:1]
	case block.Type == "removed" && arguments["from"] != nil:
		types = slices.DeleteFunc(roots(arguments["from"].Expr), func(root string) bool {
			return root == "module" || root == "terraform_data"
		})
	}
	for _, typ := range types {
		name, _, _ := strings.Cut(typ, "_")
		names = append(names, name)
	}
	return names
}
