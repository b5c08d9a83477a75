package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/locate"
)

// coverage is what lint and diff say of the calls that they read.
type coverage struct {
	Checked       int                `json:"checked"`
	Unchecked     []uncheckedCall    `json:"unchecked"`
	OtherVersions []otherVersionCall `json:"other_versions"`

	// notes has a line for each kind of call, not for each call: a repository may have hundreds of remote ones.
	notes []string
}

type callPlace struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Source string `json:"source"`
}

type uncheckedCall struct {
	callPlace
	Reason string `json:"reason"`
}

// otherVersionCall names another version than library_source does.
type otherVersionCall struct {
	callPlace
	Version string `json:"version"`
}

func placeOf(call *calls.Call) callPlace {
	return callPlace{filepath.ToSlash(call.Range.Filename), call.Range.Start.Line, call.Source}
}

// newCoverage takes the words that say what a call of another version was compared with.
func newCoverage(checked, unchecked []*calls.Call, comparedWith func(locate.Origin) string) *coverage {
	c := &coverage{Checked: len(checked)}
	others := slices.DeleteFunc(slices.Clone(checked), func(call *calls.Call) bool {
		return call.Module.Library == nil || !call.Module.Library.OtherVersion
	})
	for _, call := range others {
		c.OtherVersions = append(c.OtherVersions, otherVersionCall{placeOf(call), call.Module.Library.Version})
	}
	type version struct {
		name   string
		origin locate.Origin
	}
	for _, group := range groupCalls(others,
		func(call *calls.Call) version { return version{call.Module.Library.Version, call.Module.Origin} }) {
		module := group[0].Module
		c.notes = append(c.notes, fmt.Sprintf("Another version than library_source (%s): %s: checked against %s.",
			cmp.Or(module.Library.Version, "none named"), describeCalls(group), comparedWith(module.Origin)))
	}
	for _, call := range unchecked {
		c.Unchecked = append(c.Unchecked, uncheckedCall{placeOf(call), call.Unchecked.String()})
	}
	for _, group := range groupCalls(unchecked, func(call *calls.Call) calls.Unreadable { return *call.Unchecked }) {
		c.notes = append(c.notes, fmt.Sprintf("Not checked: %s: %s.", describeCalls(group), group[0].Unchecked))
	}
	return c
}

// groupCalls keeps the order in which the keys first occur.
func groupCalls[Key comparable](all []*calls.Call, keyOf func(*calls.Call) Key) (groups [][]*calls.Call) {
	positions := map[Key]int{}
	for _, call := range all {
		i, seen := positions[keyOf(call)]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			positions[keyOf(call)] = i
		}
		groups[i] = append(groups[i], call)
	}
	return groups
}

func describeCalls(group []*calls.Call) string {
	first := placeOf(group[0])
	text := fmt.Sprintf("the call at %s:%d", first.File, first.Line)
	if len(group) > 1 {
		text += " and " + english.Count(len(group)-1, "other")
	}
	return text
}

// uncheckedClause ends a summary line.
func (c *coverage) uncheckedClause() string {
	if len(c.Unchecked) == 0 {
		return ""
	}
	return "; " + english.Count(len(c.Unchecked), "call") + " not checked"
}
