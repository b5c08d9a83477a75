package blueprint

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// ReadAll reads a library's blueprints, and joins those that call each other. Its errors are hcl.Diagnostics.
func ReadAll(blocks []*config.Blueprint, out string) (folders []*Folder, err error) {
	byName := map[string]*Folder{}
	for _, block := range blocks {
		folder, err := Read(block, out)
		if err != nil {
			return nil, err
		}
		folders, byName[folder.Settings.Name] = append(folders, folder), folder
	}
	var diags hcl.Diagnostics
	for _, folder := range folders {
		diags = append(diags, folder.link(byName)...)
	}
	if diags.HasErrors() {
		return nil, diags
	}
	trees := map[*Folder]callTree{}
	for _, folder := range folders {
		if diags := folder.checkCalls(nil, trees); diags.HasErrors() {
			return nil, diags
		}
	}
	return folders, nil
}

// siblingName gives NAME for the source "../NAME", and "" for any other.
func siblingName(source load.Source) string {
	name, isOutside := strings.CutPrefix(path.Clean(source.Text), "../")
	if !isOutside || source.Dir == "" || source.ReadsVariable || !tfexpr.IsIdentifier(name) {
		return ""
	}
	return name
}

func (f *Folder) link(byName map[string]*Folder) (diags hcl.Diagnostics) {
	f.Called = map[*load.Block]*Folder{}
	for _, call := range f.Code.Calls {
		source := f.Code.Source(call)
		switch name := siblingName(source); {
		case name == "":
		case byName[name] != nil:
			f.Called[call] = byName[name]
		default:
			diags = append(diags, tfexpr.ErrorAt(source.Range, "Unknown blueprint",
				"%q is outside the folder, and %s has no blueprint %q.%s "+
					"Add its block, or move the module into the folder.", source.Text, config.FileName, name,
				suggest.Sentence(name, slices.Sorted(maps.Keys(byName))))...)
		}
	}
	return diags
}

// A variable spells out the inputs of every call below it, and Terraform loads a module anew for each call. Without
// these bounds, twenty blueprints that each call the next two would fill the memory.
const (
	mostCallsBelow = 500
	deepestCall    = 16
)

// callTree measures the calls that a blueprint makes, directly and through others.
type callTree struct{ calls, depth int }

// checkCalls takes the names of the blueprints whose calls lead to this one, and notes its tree if that is sound.
func (f *Folder) checkCalls(callers []string, trees map[*Folder]callTree) hcl.Diagnostics {
	if _, isChecked := trees[f]; isChecked {
		return nil
	}
	callers = append(slices.Clip(callers), f.Settings.Name)
	var tree callTree
	for _, call := range f.Code.Calls {
		called := f.Called[call]
		if called == nil {
			continue
		}
		place := call.Attributes["source"].Expr.Range()
		if start := slices.Index(callers, called.Settings.Name); start >= 0 {
			return tfexpr.ErrorAt(place, "Cycle of blueprints",
				"%s calls %s. Take out one of these calls.", strings.Join(callers[start:], " calls "), called.Settings.Name)
		}
		if diags := called.checkCalls(callers, trees); diags.HasErrors() {
			return diags
		}
		tree = callTree{calls: tree.calls + 1 + trees[called].calls, depth: max(tree.depth, 1+trees[called].depth)}
		if tree.calls > mostCallsBelow || tree.depth > deepestCall {
			return tfexpr.ErrorAt(place, "Too many calls",
				"With this one, %s makes %d calls, nested %d deep. The limits are %d and %d. "+
					"Call some of these modules from the root module instead.",
				f.Settings.Name, tree.calls, tree.depth, mostCallsBelow, deepestCall)
		}
	}
	trees[f] = tree
	return nil
}

// WithCalled lists the blueprint, and once each all that it calls, directly or through others.
func (f *Folder) WithCalled() []*Folder {
	all := []*Folder{f}
	for i := 0; i < len(all); i++ {
		for _, call := range all[i].Code.Calls {
			if called := all[i].Called[call]; called != nil && !slices.Contains(all, called) {
				all = append(all, called)
			}
		}
	}
	return all
}
