// Package inline turns calls of generated modules back into the resources that a person would have written.
// It works from each module's own files, so it needs no settings, and serves any module that tfmodgen ever wrote.
package inline

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/secrets"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// Options say where schemas and states are, and what the result is for.
type Options struct {
	Providers []*model.Provider
	MovedFile string
	// Copy is set if the result is only read by scanners. It then has no moved blocks, and says where each resource came from.
	Copy *Copy
}

// Call is a call of a module of the library.
type Call struct {
	In *refs.Module
	*load.Block
	found locate.Module
}

// Address is module.NAME.
func (c *Call) Address() string { return "module." + c.Name }

// Source is the call's source argument.
func (c *Call) Source() string {
	source, _ := c.Literal("source")
	return source
}

// Result is what inlining would do. Nothing is written yet.
type Result struct {
	Inlined []Inlined
	Left    []Left
	Changes []edit.Change
	// Dropped holds the rules of the inlined modules that their resources cannot keep.
	Dropped  []Rule
	Warnings []string
}

// Inlined is a call that becomes resources.
type Inlined struct {
	*Call
	Resources []string
	Moves     []addrs.Move
	// KeysFromState is set if the moves cover only the instances that the state holds.
	KeysFromState bool
}

// Left is a call that stays.
type Left struct {
	*Call
	Refusal
}

// A module that is not on disk is taken for one of a library if its path is like theirs.
var libraryPath = regexp.MustCompile(`(^|/)[rde]/\w+_\w+(/+many)?/?$`)

func newCall(dir *refs.Module, block *load.Block, finder *locate.Finder) *Call {
	c := &Call{In: dir, Block: block}
	constraint, _ := block.Literal("version")
	c.found = finder.Call(dir.Path, c.Name, c.Source(), constraint)
	return c
}

func (c *Call) isOfLibrary() bool {
	return isGenerated(c.found.Dir) || !hasFiles(c.found.Dir) && (c.found.Library != nil || libraryPath.MatchString(locate.Path(c.Source())))
}

// NotEntered lists the local modules below the tree's own that have calls of the library.
func NotEntered(tree *refs.Tree, finder *locate.Finder) (dirs []string) {
	all := slices.Clone(tree.Modules)
	for i := 0; i < len(all); i++ {
		for _, block := range all[i].Calls {
			if c := newCall(all[i], block, finder); c.isOfLibrary() {
				if !all[i].InRun && !slices.Contains(dirs, all[i].Path) {
					dirs = append(dirs, all[i].Path)
				}
			} else if c.found.Origin == locate.LocalPath {
				if child := all[i].Child(block); child != nil && !slices.Contains(all, child) {
					all = append(all, child)
				}
			}
		}
	}
	return dirs
}

// Find lists the tree's calls of generated modules, and those whose name or address matches a glob if there is any.
// Its notes name the calls that it cannot tell about.
func Find(tree *refs.Tree, finder *locate.Finder, globs []config.Glob) (all, selected []*Call, notes []string, err error) {
	var names []string
	for _, dir := range tree.Modules {
		for _, block := range dir.Calls {
			c := newCall(dir, block, finder)
			if dir.Blocks[c.Address()] != block {
				continue // an override
			}
			if !c.isOfLibrary() {
				if !hasFiles(c.found.Dir) {
					notes = append(notes, fmt.Sprintf("%s: %s was not read, as its module is not on disk; if it is of the library, run terraform init or set library_source", place(c.DefRange), c.Address()))
				}
				continue
			}
			all, names = append(all, c), append(names, c.Name, c.Address())
			if len(globs) == 0 || config.AnyMatches(globs, c.Address()) || config.AnyMatches(globs, c.Name) {
				selected = append(selected, c)
			}
		}
	}
	for _, glob := range globs {
		if !slices.ContainsFunc(all, func(c *Call) bool { return glob.Matches(c.Address()) || glob.Matches(c.Name) }) {
			return nil, nil, nil, fmt.Errorf("no call of a generated module matches %q; a glob is matched against NAME and module.NAME.%s", glob.Pattern, suggest.Sentence(glob.Pattern, names))
		}
	}
	return all, selected, notes, nil
}

// Inliner plans the inlining of calls. It reads each module once.
type Inliner struct {
	Options
	modules map[string]*module
	secrets *secrets.Finder
}

// New gives an Inliner.
func New(options Options) *Inliner {
	return &Inliner{Options: options, modules: map[string]*module{}, secrets: secrets.NewFinder(options.Providers)}
}

// Plan works out the new text of the directories. The calls in leave stay, for the reasons given there.
func (in *Inliner) Plan(ctx context.Context, dirs []*refs.Module, calls []*Call, leave map[*Call]Refusal) (*Result, error) {
	result := &Result{}
	for _, dir := range dirs {
		own := slices.DeleteFunc(slices.Clone(calls), func(c *Call) bool { return c.In != dir })
		refused := map[*Call]Refusal{}
		for _, c := range own {
			if refusal, isLeft := leave[c]; isLeft {
				refused[c] = refusal
			}
		}
		// A call that stays changes how the others refer to it, so each refusal needs another pass.
		p := in.newPass(dir, own, refused)
		for p.run(ctx); p.refuse(refused); p.run(ctx) {
			p = in.newPass(dir, own, refused)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := p.addTo(result); err != nil {
			return nil, err
		}
		for _, c := range own {
			if refusal, isLeft := refused[c]; isLeft {
				result.Left = append(result.Left, Left{c, refusal})
			}
		}
	}
	return result, nil
}

func place(r hcl.Range) string { return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line) }
