// Package upgrade carries the calls of a library over from one version of their modules to another.
//
// A caller is a module block or a Terragrunt unit. Its route leads from the module that it was written for to the one
// that it is to call. A caller is "in place" if its source names the new module already, as a path does: its first plan
// then runs against a copy of the old one. Package mend works out the edits of one caller.
package upgrade

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/config"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// The reasons for which a caller stays, beside those of package mend.
const (
	FrozenFile  refactor.Reason = "file"
	Source      refactor.Reason = "source"
	NoModule    refactor.Reason = "no_module"
	NoImport    refactor.Reason = "import"
	NotSelected refactor.Reason = "not_selected"
)

// Options say where the two versions are.
type Options struct {
	Library locate.Library
	// Since, if set, is the library that the callers in place were written for.
	Since *wiring.Folder
	// Successors gives the resource type that takes the place of another.
	Successors     map[string]string
	Globs, Exclude []config.Glob
	AllowChanges   bool
	Rewriting      refactor.Options
	// Download gives the folder of each remote source that it could fetch, and the error of each other one.
	Download func(sources []string) (dirs, failures map[string]string, err error)
}

// Result is what an upgrade would do.
type Result struct {
	Upgraded []Upgraded
	Left     []Left
	// Current counts the calls of the library that need nothing.
	Current int
	// NotCompared counts the calls by path, if there is no Since to compare their modules with.
	NotCompared int
	// Unread names the callers whose source the files do not decide. They may be of the library.
	Unread []string
}

// Upgraded is a caller that is carried over.
type Upgraded struct {
	// Name is module.NAME, or the path of a unit's file.
	Name  string
	Place hcl.Range
	// From and To are its source before and after.
	From, To string
	Moves    []addrs.Move
	Imports  []Import
	// Changes lists what the plan will show beside the moves. It is empty unless changes are allowed.
	Changes []string
}

// Left is a caller that stays as it is.
type Left struct {
	Name    string
	Refusal refactor.Refusal
	// InPlace is set if its module has changed under it, so that its next plan may fail, or destroy something.
	InPlace bool
}

// Upgrade is the callers of some directories, each with its edits or with the reason why it has none.
type Upgrade struct {
	// Result is that of the last draft.
	Result Result

	options Options
	tree    *refs.Tree // nil if there are only units
	units   []*calls.Call
	callers []*caller
	// byImport holds the successor types for which the provider takes no moved block.
	byImport map[string]bool
	old      oldLibrary
}

// Plan finds the callers of the library and works out their edits. The tree may be nil. Close the result.
func Plan(ctx context.Context, tree *refs.Tree, units []*calls.Call, options Options) (*Upgrade, error) {
	u := &Upgrade{options: options, tree: tree, units: units, byImport: map[string]bool{}}
	found := slices.Concat(u.findBlocks(), u.findUnits())
	if err := u.checkSelection(found); err != nil {
		return nil, err
	}
	for _, c := range found {
		if u.findRoute(c) {
			u.callers = append(u.callers, c)
		} else {
			u.countStaying(c)
		}
	}
	if err := u.compareModules(ctx); err != nil {
		return nil, err
	}
	readers := readersOf(units)
	for _, c := range u.callers {
		switch {
		case c.refusal != nil || c.isCurrent:
		case c.unit != nil:
			c.refusal = u.mendUnit(c, readers[c.unit.Dir])
		default:
			c.refusal = u.mendBlock(c)
		}
		if c.refusal == nil && !u.selects(c) && c.hasEdits() {
			c.refusal = refactor.Refuse(NotSelected, c.place, "it needs edits, and is not among the calls that were named")
		}
		// Once the context has ended every value is unknown, so no judgement counts.
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	for _, c := range u.callers {
		if c.isCurrent {
			u.countStaying(c)
		}
	}
	u.callers = slices.DeleteFunc(u.callers, func(c *caller) bool { return c.isCurrent })
	u.setResult(u.refusals(nil))
	return u, nil
}

// countStaying counts a caller that has nowhere to go.
func (u *Upgrade) countStaying(c *caller) {
	switch {
	case !u.selects(c):
	case c.found.Library == nil && u.options.Since == nil:
		u.Result.NotCompared++
	default:
		u.Result.Current++
	}
}

// Close removes the copy of the old library.
func (u *Upgrade) Close() { u.old.remove() }

func (u *Upgrade) selects(c *caller) bool {
	matches := func(globs []config.Glob) bool {
		return slices.ContainsFunc(c.names(), func(name string) bool { return config.AnyMatches(globs, name) })
	}
	return (len(u.options.Globs) == 0 || matches(u.options.Globs)) && !matches(u.options.Exclude)
}

func (u *Upgrade) checkSelection(found []*caller) error {
	var names []string
	for _, c := range found {
		names = append(names, c.names()...)
	}
	for _, glob := range u.options.Globs {
		if !slices.ContainsFunc(names, glob.Matches) {
			return fmt.Errorf("no call of the library matches %q; a glob is matched against NAME, module.NAME and "+
				"a unit's folder.%s", glob.Pattern, suggest.Sentence(glob.Pattern, names))
		}
	}
	return nil
}
