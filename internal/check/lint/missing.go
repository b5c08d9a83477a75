package lint

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/locate"
)

// missing reports the local modules that are not there, and the required inputs that module blocks leave out.
// A Terragrunt unit may get an input from the environment or from a flag, so it cannot be said to lack one.
func missing(all []*calls.Call) (findings []Finding) {
	required := map[*calls.Type][]string{}
	for _, call := range all {
		report := func(rule Rule, path, summary, detail string) {
			diagnostic := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &call.Range}
			findings = append(findings, Finding{Diagnostic: diagnostic, Rule: rule, Call: call.Address(), Path: path})
		}
		if call.Variables == nil {
			if call.Module.Origin == locate.LocalPath && !fspath.IsDir(call.Module.Dir) {
				report(MissingModule, "", "Missing module",
					fmt.Sprintf("The source of %s is %q, and there is no such directory.", call.Address(), call.Source))
			}
			continue
		}
		// All instances of a block have the same arguments.
		if call.Form != calls.ModuleBlock || call.IsMember || len(call.Inputs) == 0 || call.Inputs[0].Kind != calls.Object {
			continue
		}
		if _, isListed := required[call.Variables]; !isListed {
			fields := call.Variables.Fields
			isOptional := func(name string) bool { return !fields[name].Required }
			required[call.Variables] = slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), isOptional)
		}
		for _, name := range required[call.Variables] {
			if !call.Inputs[0].Has(name) {
				report(MissingInput, name, fmt.Sprintf("Missing input %q", name),
					fmt.Sprintf("The variable %q of %s has no default, so the call must set it.", name, calleeOf(call)))
			}
		}
	}
	return findings
}
