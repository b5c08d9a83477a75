package verify

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

const callPrefix = "example"

// batchRoot is the root module of one run. It calls each example, and does for it what Terraform does only
// for a root: it passes on the values of its .tfvars files, and refuses a secret in an output that is not sensitive.
type batchRoot struct {
	text bytes.Buffer
	// owners holds the example that each line is about.
	owners []*subject
}

func (r *batchRoot) add(s *subject, index int, source string) {
	name := fmt.Sprint(callPrefix, index)
	code := fmt.Sprintf("module %q {\nsource = %s\n%s}\n", name, tfexpr.Quote(source), s.arguments)
	for _, output := range s.folders[s.dirs[0]].OpenOutputs {
		code += fmt.Sprintf("output \"%[1]s_%[2]s\" { value = module.%[1]s.%[2]s }\n", name, output)
	}
	r.text.WriteString(code)
	r.owners = append(r.owners, slices.Repeat([]*subject{s}, strings.Count(code, "\n"))...)
}

// autoArguments gives the values in the .tfvars files that Terraform loads by itself, as the arguments of a call.
func autoArguments(path string) (arguments string, all hcl.Diagnostics) {
	dir, _ := load.Read(path) // its errors are in the summary
	values := map[string][]byte{}
	for _, name := range dir.AutoVarFiles() {
		file, diags := dir.ReadFile(name)
		all = append(all, diags...)
		if file == nil {
			continue
		}
		attributes, diags := file.Body.JustAttributes()
		all = append(all, diags...)
		for name, attribute := range attributes {
			value, diags := attribute.Expr.Value(nil)
			all = append(all, diags...)
			// Terraform only warns of a value for no variable.
			if variable, _ := dir.Variable(name); variable != nil && !diags.HasErrors() {
				values[name] = hclwrite.TokensForValue(value).Bytes()
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		arguments += fmt.Sprintf("%s = %s\n", name, values[name])
	}
	return arguments, all
}

// openOutputs names the outputs that the folder does not mark as sensitive or ephemeral.
func openOutputs(dir *load.Dir) (names []string) {
	isMarked := map[string]bool{}
	for _, output := range dir.Outputs {
		isMarked[output.Name] = isMarked[output.Name] || output.File.IsTofu() || output.File.Shadowed ||
			output.Attributes["sensitive"] != nil || output.Attributes["ephemeral"] != nil
	}
	for _, name := range slices.Sorted(maps.Keys(isMarked)) {
		if !isMarked[name] && tfexpr.IsIdentifier(name) {
			names = append(names, name)
		}
	}
	return names
}
