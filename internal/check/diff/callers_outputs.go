package diff

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/calls"
)

func (u *use) outputHits(change *Change) (hits []hit) {
	// One expression is recorded once for each of its steps; the longest says what is done with the field.
	type start struct {
		file string
		pos  hcl.Pos
	}
	longest := map[start][]string{}
	for _, read := range u.Reads {
		at := start{read.Range.Filename, read.Range.Start}
		if rest, ok := u.stepsPast(change.at, read.Path); ok && len(rest) >= len(longest[at]) {
			longest[at] = rest
		}
	}
	for at, rest := range longest {
		if breaks, certain := change.breaksRead(rest); breaks {
			hits = append(hits, hit{hcl.Range{Filename: at.file, Start: at.pos}, certain})
		}
	}
	return hits
}

// stepsPast reports whether a read goes to the place, and gives the steps that it takes from there.
func (u *use) stepsPast(at place, steps []string) ([]string, bool) {
	if u.Repeated {
		steps = steps[1:]
	}
	if u.many && len(steps) > 1 {
		// Each output is a map by item.
		steps = slices.Concat(steps[:1], steps[2:])
	}
	if len(steps) > 0 && steps[0] == at.module.allOutputs && at.alsoInAll {
		steps = steps[1:]
	}
	for i, name := range at.names {
		if len(steps) == 0 || steps[0] != name {
			return nil, false
		}
		steps = steps[1:]
		if i < len(at.names)-1 && len(steps) > 0 && (at.fields[i].Nesting != model.Object || steps[0] == calls.Splat) {
			steps = steps[1:]
		}
	}
	return steps, true
}

// breaksRead says whether an expression that takes these steps past the changed field stops working.
func (c *Change) breaksRead(steps []string) (breaks, certain bool) {
	if slices.Contains([]Effect{Removed, Renamed, Rewired, NowDeprecated}, c.Effect) {
		return true, true
	}
	if len(steps) == 0 || c.Effect == NowSensitive || c.Effect == ValueChanged {
		return true, false
	}
	isSequence := c.after.Nesting == model.List || c.after.Nesting == model.Set ||
		c.after.Nesting == model.Plain && (c.after.Type.IsListType() || c.after.Type.IsSetType())
	switch steps[0] {
	case calls.Splat:
		return !isSequence && c.after.Nesting != model.Object, false
	case calls.EachElement:
		return true, c.after.Nesting == model.Object
	case calls.AnyElement:
		return true, c.Effect == ShapeChanged || c.after.Nesting != model.Plain ||
			!c.after.Type.IsListType() && !c.after.Type.IsMapType()
	}
	return true, c.Effect == ShapeChanged || isSequence
}
