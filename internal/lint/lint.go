// Package lint finds mistakes in module calls that Terraform lets through.
package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/calls"
)

// Rule names a kind of finding.
type Rule string

const (
	UnknownKey   Rule = "unknown-key"
	UnknownInput Rule = "unknown-input"
	Deprecated   Rule = "deprecated"
)

// Finding is one mistake, at the place where its key is written.
type Finding struct {
	*hcl.Diagnostic
	Rule Rule
	// Call is the first call that the key reaches: module.NAME, or the path of a terragrunt.hcl.
	Call string
	// Path leads from the input to the key, with no indexes or map keys.
	Path        string
	Suggestions []string
}

// sighting is a key that a call passes and that may be worth a finding.
type sighting struct {
	call   *calls.Call
	path   []string
	object *calls.Shape
	entry  calls.Entry
	wanted *calls.Type
}

type checker struct {
	call      *calls.Call
	sightings []sighting
	visited   map[visit]bool
}

// visit keeps a value that many instances or calls pass from being checked again for each.
type visit struct {
	shape  *calls.Shape
	wanted *calls.Type
}

// Check returns the findings, sorted by place.
func Check(all []*calls.Call) []Finding {
	c := checker{visited: map[visit]bool{}}
	for _, c.call = range all {
		if c.call.Variables == nil {
			c.call.Inputs.Share()
		} else {
			c.check(c.call.Inputs, c.call.Variables, nil)
		}
	}
	// Only now is it known whether some other call has a use for a key.
	type identity struct {
		place      hcl.Range
		name, path string
	}
	var findings []Finding
	seen := map[identity]bool{}
	for _, s := range c.sightings {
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
		return cmp.Or(cmp.Compare(a.Subject.Filename, b.Subject.Filename), cmp.Compare(a.Subject.Start.Byte, b.Subject.Start.Byte))
	})
	return findings
}

func (c *checker) check(value calls.Value, wanted *calls.Type, path []string) {
	if wanted == nil {
		value.Share()
		return
	}
	for _, shape := range value {
		if len(shape.Entries) == 0 || c.visited[visit{shape, wanted}] {
			continue
		}
		c.visited[visit{shape, wanted}] = true
		for i, entry := range shape.Entries {
			switch {
			case shape.Kind == calls.Object && wanted.Fields != nil:
				c.checkField(shape, entry, wanted, path)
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

func (c *checker) checkField(object *calls.Shape, entry calls.Entry, wanted *calls.Type, path []string) {
	if entry.Key == nil {
		entry.Value.Share()
		return
	}
	field := wanted.Fields[entry.Name]
	if field == nil || field.Deprecated {
		c.sightings = append(c.sightings, sighting{c.call, path, object, entry, wanted})
	}
	if field != nil {
		entry.Key.Used = true
		c.check(entry.Value, field.Type, append(slices.Clip(path), entry.Name))
	}
}

func (s sighting) judge() (Finding, bool) {
	entry, isInput := s.entry, len(s.path) == 0
	finding := Finding{
		Diagnostic: &hcl.Diagnostic{Severity: hcl.DiagError, Subject: &entry.Key.Range},
		Call:       s.call.Address(),
		Path:       strings.Join(append(slices.Clip(s.path), entry.Name), "."),
	}
	callee := fmt.Sprintf("module %q", s.call.Name)
	if s.call.Terragrunt {
		callee = "the module of " + finding.Call
	}
	if field := s.wanted.Fields[entry.Name]; field != nil {
		finding.Rule, finding.Severity, finding.Summary = Deprecated, hcl.DiagWarning, "Deprecated input"
		finding.Detail = strings.TrimSpace(fmt.Sprintf("In %s, %s is deprecated. %s", callee, finding.Path, field.Advice))
		// An example sets a deprecated input only if it must, and the user cannot change it.
		return finding, !entry.Doubtful && !entry.Value.IsNull() && !s.call.Generated
	}

	// The names that could have been meant are those that the object does not have already.
	absent := slices.DeleteFunc(slices.Sorted(maps.Keys(s.wanted.Fields)), s.object.Has)
	if refusedByTerraform := isInput && !s.call.Terragrunt; !refusedByTerraform && !s.isMistake(absent) {
		return finding, false
	}
	switch {
	case !isInput:
		finding.Rule, finding.Summary = UnknownKey, fmt.Sprintf("Unknown key %q", entry.Name)
		finding.Detail = fmt.Sprintf("In %s, %s has no key %q, so Terraform drops it silently.", callee, strings.Join(s.path, "."), entry.Name)
	case s.call.Terragrunt:
		finding.Rule, finding.Summary = UnknownInput, fmt.Sprintf("Unknown input %q", entry.Name)
		finding.Detail = fmt.Sprintf("There is no variable %q in %s, so Terraform ignores it silently.", entry.Name, callee)
	default:
		finding.Rule, finding.Summary = UnknownInput, fmt.Sprintf("Unknown input %q", entry.Name)
		finding.Detail = fmt.Sprintf("There is no variable %q in %s.", entry.Name, callee)
	}
	s.advise(&finding, absent)
	return finding, true
}

// isMistake decides about a key that the module drops. Passing a wider object than a module needs is legitimate,
// so a key that may have another purpose counts only if it is plainly a slip of the keyboard.
func (s sighting) isMistake(absent []string) bool {
	entry := s.entry
	switch {
	case entry.Key.Used, entry.Value.IsNull(), entry.Name == "//":
		return false
	case entry.Key.Shared, entry.Doubtful, entry.Value.IsEmpty():
		return slices.ContainsFunc(absent, func(name string) bool { return isSlip(entry.Name, name) })
	}
	return true
}
