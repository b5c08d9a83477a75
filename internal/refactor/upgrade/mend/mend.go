// Package mend carries one call over from the old version of a module to the new one: its arguments, the reads of its
// outputs, and the moved blocks that only it can know.
package mend

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
)

// The reasons for which a call stays as it is.
const (
	// Input is for a value that cannot be carried over, or that the new module needs.
	Input refactor.Reason = "input"
	// Output is for a read that has nothing to read in the new module.
	Output refactor.Reason = "output"
	// Changes is for a plan that would differ, where changes are not allowed.
	Changes refactor.Reason = "changes"
	// Destroys is for an instance that the new module would not keep.
	Destroys refactor.Reason = "destroys"
)

// Result is what becomes of one call.
type Result struct {
	// Arguments gives the edit that writes the call's arguments anew, or none. inner holds the other edits that lie
	// in the call, which it applies.
	Arguments func(inner []edit.Edit) []edit.Edit
	// Reads holds the edits of references to outputs and of import targets, by top-level block.
	Reads map[*hclsyntax.Block][]edit.Edit
	// Moves start in the caller's module.
	Moves []addrs.Move
	// Changes says what a plan may show. It is empty unless changes are allowed.
	Changes []string
	// IsCurrent is set for a call that shows that it is written for the new module already. It has no edits.
	IsCurrent bool
}

func current() *Result {
	return &Result{IsCurrent: true, Arguments: func([]edit.Edit) []edit.Edit { return nil }}
}

// fits reports whether an object has only keys that the fields have, each in its shape. What is unknown fits.
func fits(fields []*model.Field, object cty.Value) bool {
	if !object.IsKnown() || !tfexpr.IsMapping(object) {
		return object.IsNull() || !object.IsKnown()
	}
	for name, value := range object.AsValueMap() {
		switch field := model.Find(fields, name); {
		case field == nil:
			return false
		case field.Shape == model.Plain || value.IsNull() || !value.IsKnown():
		case isList(field) == tfexpr.IsMapping(value),
			slices.ContainsFunc(wiring.Elements(field, value), func(inner cty.Value) bool { return !fits(field.Fields, inner) }):
			return false
		}
	}
	return true
}

func fitsOnlyNew(m *wiring.Mapping, arguments cty.Value) bool {
	return !fits(m.Old.Inputs(), arguments) && fits(m.New.Inputs(), arguments)
}

// outcome collects what stands in the way of one call. The first refusal counts.
type outcome struct {
	mapping      *wiring.Mapping
	allowChanges bool
	changes      []string
	refusal      *refactor.Refusal
	// readsNew is set if something reads an output that only the new module has.
	readsNew bool
}

func (o *outcome) refuse(reason refactor.Reason, place hcl.Range, format string, args ...any) {
	if o.refusal == nil || o.refusal.Reason == Changes && reason != Changes {
		o.refusal = refactor.Refuse(reason, place, format, args...)
	}
}

// change notes something that the plan may show.
func (o *outcome) change(place hcl.Range, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !o.allowChanges {
		o.refuse(Changes, place, "%s; if that is intended, use --allow-changes", text)
	} else if !slices.Contains(o.changes, text) {
		o.changes = append(o.changes, text)
	}
}

// judge finds what differs for one instance of a call after it is carried over, and gives the moves that it needs.
func (o *outcome) judge(arguments cty.Value, place hcl.Range) (moves []addrs.Move) {
	m := o.mapping
	call := m.Call(arguments)
	for _, d := range m.Differences {
		verdict, address := call.Differs(d), d.Pair.Resource().Address
		would := "would"
		if verdict == wiring.Maybe {
			would = "may"
		}
		switch {
		case verdict == wiring.No:
		case call.Destroys(d):
			o.refuse(Destroys, place, "%s %s be destroyed; take it out of the call first, or keep it with a removed block",
				address, would)
		case d.Pair.Removed:
			o.change(place, "%s %s no longer be managed", address, would)
		case d.Argument == "":
			o.change(place, "%s %s be created", address, would)
		default:
			o.change(place, "%s of %s %s change", d.Argument, address, would)
		}
	}
	for _, condition := range m.Added {
		if call.Fails(condition) == wiring.Yes {
			o.refuse(Input, place, "it fails a new condition of %s: %s", condition.Subject, strings.TrimSpace(condition.Message))
		}
	}
	// The resources of one called module may all give the same move.
	byStart := map[string]addrs.Move{}
	for _, pair := range m.Pairs {
		own, areKnown := call.Moves(pair)
		if !areKnown {
			o.refuse(Destroys, place, "the instances of %s get other keys, which the files do not decide; "+
				"upgrade this call by hand, with a moved block for each", pair.Old.Address)
		}
		for _, move := range own {
			byStart[move.From.String()] = move
		}
	}
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		// Terraform moves a call first, and then what is inside it.
		move := byStart[start]
		for size := 1; size < len(move.From); size++ {
			for _, call := range []addrs.Address{move.From[:size], move.From[:size].WithKey(addrs.NoKey)} {
				if inside, isMoved := byStart[call.String()].Apply(byStart[start].From); isMoved {
					move.From = inside
				}
			}
		}
		if !slices.Equal(move.From, move.To) {
			moves = append(moves, move)
		}
	}
	return moves
}
