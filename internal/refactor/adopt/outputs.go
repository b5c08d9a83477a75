package adopt

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/tfexpr"
)

// checkRead refuses a read of something that the module's outputs lack, as a whole or in part.
func checkRead(module *model.Module, read hcl.Traversal) *refactor.Refusal {
	name, _ := tfexpr.StepName(read[0])
	path, place := call.FieldsAlong(module.Primary.Fields, read), read[0].SourceRange()
	switch {
	case len(path) == 0:
		return refactor.Refuse(call.NoSchema, place,
			"%q is read, and the schema has no such attribute; "+call.ReadOwnSchema, name)
	case path[0].Deprecated:
		return refactor.Refuse(call.NoOutput, place,
			"%q is read, and has no output because it is deprecated; read what replaces it", name)
	case path[0].WriteOnly:
		return refactor.Refuse(call.NoOutput, place, "%q is read, and has no output because it is write-only", name)
	case path.Last().HoldsWithheld() || slices.ContainsFunc(path, func(field *model.Field) bool { return field.Withheld }):
		const problem = "%q is read, and the module's outputs leave out what is deprecated there; " +
			"read the attributes that you need, or "
		if module.Blueprint != nil {
			return refactor.Refuse(call.NoOutput, place, problem+"write an output for it in the blueprint", path)
		}
		refusal := refactor.Refuse(call.NoOutput, place, problem+"set this in tfmodgen.hcl", path)
		refusal.Config = fmt.Sprintf("module %q {\n  expose = [%q]\n}\n", module.Primary.Type, path.String())
		return refusal
	case outputFor(module, name) == nil:
		return refactor.Refuse(call.NoOutput, place, "%q is read, and has no output", name)
	}
	return nil
}

// hasOwnOutput reports whether module.NAME gives what a read gave, under the same name and with the same marks.
func hasOwnOutput(module *model.Module, read hcl.Traversal) bool {
	path := call.FieldsAlong(module.Primary.Fields, read)
	output := outputFor(module, path[0].Name)
	wasSensitive := slices.ContainsFunc(path, func(field *model.Field) bool { return field.Sensitive })
	return slices.Contains(module.Outputs, output) && output.Name == path[0].Name && (wasSensitive || !output.Sensitive)
}

// outputFor gives a field's member of the output `this`, or nil.
func outputFor(module *model.Module, field string) *model.Output {
	for _, output := range module.Primary.Results {
		if output.Field.Name == field {
			return output
		}
	}
	return nil
}

// missingFromOutputs lists the paths that the resource has and the output `this` lacks.
func missingFromOutputs(module *model.Module) (paths []string, holdsSecret bool) {
	model.Visit(module.Primary.Fields, func(field *model.Field, path model.Path) bool {
		if field.Withheld || len(path) == 1 && outputFor(module, field.Name) == nil {
			paths, holdsSecret = append(paths, path.String()), holdsSecret || field.HoldsSensitive()
			return false
		}
		return true
	})
	return paths, holdsSecret
}
