// Package lint finds mistakes in module calls that Terraform lets through.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/terraform/calls"
)

// Rule names a kind of finding.
type Rule string

const (
	UnknownKey    Rule = "unknown-key"
	UnknownInput  Rule = "unknown-input"
	MissingInput  Rule = "missing-input"
	MissingModule Rule = "missing-module"
	Deprecated    Rule = "deprecated"
)

// Finding is one mistake, at the place where its key is written, or else at the call.
type Finding struct {
	*hcl.Diagnostic
	Rule Rule
	// Call is the address of the first call that the key reaches.
	Call string
	// Path leads from the input to the key, with no indexes or map keys.
	Path        string
	Suggestions []string
}

// suspect is a key that a call passes and that may be worth a finding.
type suspect struct {
	call *calls.Call
	path []string
	// written holds the names in the object that the key is in.
	written map[string]bool
	entry   calls.Entry
	wanted  *calls.Type
}

type checker struct {
	call     *calls.Call
	suspects []suspect
	visited  map[visit]bool
}

// visit keeps a value that many instances or calls pass from being checked again for each.
type visit struct {
	shape  *calls.Shape
	wanted *calls.Type
}

// Check returns the findings, sorted by place.
func Check(ctx context.Context, found *calls.Found) ([]Finding, error) {
	c := checker{visited: map[visit]bool{}}
	for _, c.call = range slices.Concat(found.Calls, found.Assignments) {
		c.check(c.call.Inputs, c.call.Variables, nil)
	}
	// Only now is it known whether some other call has a use for a key.
	type identity struct {
		place      hcl.Range
		name, path string
	}
	findings := missing(found.Calls)
	seen := map[identity]bool{}
	for _, s := range c.suspects {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		id := identity{s.entry.Key.Range, s.entry.Name, strings.Join(s.path, ".")}
		if seen[id] {
			continue
		}
		if finding, ok := s.judge(); ok {
			seen[id] = true
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Subject.Filename, b.Subject.Filename), a.Subject.Start.Line-b.Subject.Start.Line,
			a.Subject.Start.Column-b.Subject.Start.Column)
	})
	return findings, nil
}

func (c *checker) check(value calls.Value, wanted *calls.Type, path []string) {
	if wanted == nil {
		// Where a value goes after an assignment is followed; where it goes inside a module is not.
		if c.call.Form == calls.ModuleBlock || c.call.Form == calls.Unit || c.call.Variables == nil {
			value.Share()
		}
		return
	}
	for _, shape := range value {
		if len(shape.Entries) == 0 || c.visited[visit{shape, wanted}] {
			continue
		}
		c.visited[visit{shape, wanted}] = true
		written := map[string]bool{}
		for i, entry := range shape.Entries {
			switch written[entry.Name] = true; {
			case shape.Kind == calls.Object && wanted.Fields != nil:
				c.checkField(written, entry, wanted, path)
			case wanted.Element != nil && wanted.IsMap == (shape.Kind == calls.Object):
				if entry.Key != nil {
					entry.Key.Shared = true
				}
				c.check(entry.Value, wanted.Element, path)
			case shape.Kind == calls.List && len(wanted.Tuple) == len(shape.Entries) && shape.IsOrdered():
				c.check(entry.Value, wanted.Tuple[i], path)
			}
		}
	}
}

func (c *checker) checkField(written map[string]bool, entry calls.Entry, wanted *calls.Type, path []string) {
	if entry.Key == nil {
		entry.Value.Share()
		return
	}
	field := wanted.Fields[entry.Name]
	if field == nil || field.Deprecated && c.call.Form != calls.Default {
		c.suspects = append(c.suspects, suspect{c.call, path, written, entry, wanted})
	}
	if field != nil {
		entry.Key.Used = true
		c.check(entry.Value, field.Type, append(slices.Clip(path), entry.Name))
	}
}

func (s suspect) judge() (Finding, bool) {
	entry, isInput := s.entry, len(s.path) == 0
	finding := Finding{
		Diagnostic: &hcl.Diagnostic{Severity: hcl.DiagError, Subject: &entry.Key.Range},
		Call:       s.call.Address(),
		Path:       strings.Join(append(slices.Clip(s.path), entry.Name), "."),
	}
	callee := calleeOf(s.call)
	if field := s.wanted.Fields[entry.Name]; field != nil {
		finding.Rule, finding.Severity, finding.Summary = Deprecated, hcl.DiagWarning, "Deprecated input"
		finding.Detail = strings.TrimSpace(fmt.Sprintf("In %s, %s is deprecated. %s", callee, finding.Path, field.Advice))
		// An example sets a deprecated input only if it must, and the user cannot change it.
		return finding, !entry.Doubtful && !entry.Value.IsNull() && !s.call.Generated
	}

	if refusedByTerraform := isInput && s.call.Form == calls.ModuleBlock; !refusedByTerraform && !s.isMistake() {
		return finding, false
	}
	finding.Rule, finding.Summary = UnknownInput, fmt.Sprintf("Unknown input %q", entry.Name)
	switch inside := strings.Join(s.path, "."); {
	case !isInput && (s.call.Form == calls.VarFile || s.call.Form == calls.Default):
		finding.Rule, finding.Summary = UnknownKey, fmt.Sprintf("Unknown key %q", entry.Name)
		finding.Detail = fmt.Sprintf("The type of var.%s has no key %q, so Terraform drops it silently.", inside, entry.Name)
	case !isInput:
		finding.Rule, finding.Summary = UnknownKey, fmt.Sprintf("Unknown key %q", entry.Name)
		finding.Detail = fmt.Sprintf("In %s, %s has no key %q, so Terraform drops it silently.", callee, inside, entry.Name)
	case s.call.Form == calls.StackValues:
		finding.Detail = fmt.Sprintf("Nothing in %s reads values.%s.", finding.Call, entry.Name)
	case s.call.Form == calls.Unit:
		finding.Detail = fmt.Sprintf("There is no variable %q in %s, so Terraform ignores it silently.", entry.Name, callee)
	default:
		finding.Detail = fmt.Sprintf("There is no variable %q in %s.", entry.Name, callee)
	}
	s.advise(&finding, s.absent())
	return finding, true
}

func calleeOf(call *calls.Call) string {
	if call.Form == calls.ModuleBlock {
		return fmt.Sprintf("module %q", call.Name)
	}
	return "the module of " + call.Address()
}

// absent lists the names that could have been meant: those that the object does not have already.
func (s suspect) absent() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.wanted.Fields)), func(name string) bool { return s.written[name] })
}

// isMistake decides about a key that the module drops. Passing a wider object than a module needs is legitimate,
// so a key that may have another purpose counts only if it is plainly a typo.
func (s suspect) isMistake() bool {
	entry := s.entry
	// One .tfvars file often serves several modules, and a unit can read its values in ways that are not followed.
	mayServeOthers := len(s.path) == 0 && (s.call.Form == calls.VarFile || s.call.Form == calls.StackValues)
	switch {
	case entry.Key.Used, entry.Value.IsNull(), entry.Name == "//":
		return false
	case mayServeOthers, entry.Key.Shared, entry.Doubtful, entry.Value.IsEmpty():
		return slices.ContainsFunc(s.absent(), func(name string) bool { return isTypo(entry.Name, name) })
	}
	return true
}
