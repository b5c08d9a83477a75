package inline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// Call is a module block of the user's.
type Call struct {
	In     *refs.Module
	Block  *load.Block
	source load.Source
	found  locate.Module
}

func newCall(dir *refs.Module, block *load.Block, finder *locate.Finder) *Call {
	source := dir.Source(block)
	return &Call{dir, block, source, finder.Call(dir.Path, block.Name, source.Text, source.Version)}
}

// Address is module.NAME.
func (c *Call) Address() string { return "module." + c.Block.Name }

// Source is the value of the call's source argument.
func (c *Call) Source() string { return c.source.Text }

// A module that is not on disk is taken for one of a library if its path is like theirs.
var libraryPath = regexp.MustCompile(`(^|/)[rde]/\w+_\w+(/+many)?/?$`)

// mayBeOfLibrary also holds for a call whose source is not known, so that no run is silent about it.
func (c *Call) mayBeOfLibrary() bool {
	if hasFiles(c.found.Dir) {
		return isGenerated(c.found.Dir)
	}
	return c.Source() == "" || c.found.Library != nil || libraryPath.MatchString(locate.Path(c.Source()))
}

func (c *Call) matches(glob config.Glob) bool {
	return glob.Matches(c.Address()) || glob.Matches(c.Block.Name)
}

func (c *Call) isNamedBy(glob config.Glob) bool {
	return glob.Pattern == c.Address() || glob.Pattern == c.Block.Name
}

// Find lists the tree's calls of generated modules, with any other call that a glob names in full. Those that match
// a glob are selected, or all if there is none. The notes name the calls that it cannot tell about.
func Find(
	tree *refs.Tree, finder *locate.Finder, globs []config.Glob,
) (all, selected []*Call, notes []string, err error) {
	var names []string
	for _, dir := range tree.Modules {
		for _, block := range dir.Calls {
			c := newCall(dir, block, finder)
			names = append(names, block.Name, c.Address())
			switch {
			case dir.Blocks[c.Address()] != block: // an override
			case c.mayBeOfLibrary() || slices.ContainsFunc(globs, c.isNamedBy):
				all = append(all, c)
				if len(globs) == 0 || slices.ContainsFunc(globs, c.matches) {
					selected = append(selected, c)
				}
			case !hasFiles(c.found.Dir):
				notes = append(notes, fmt.Sprintf("%s: %s was not read, as its module is not on disk; "+
					"if it is of the library, run terraform init or set library_source",
					place(block.DefRange), c.Address()))
			}
		}
	}
	for _, glob := range globs {
		if !slices.ContainsFunc(all, func(c *Call) bool { return c.matches(glob) }) {
			return nil, nil, nil, fmt.Errorf("no call of a generated module matches %q; "+
				"a glob is matched against NAME and module.NAME, "+
				"and the call of any other module must be named in full.%s",
				glob.Pattern, suggest.Sentence(glob.Pattern, names))
		}
	}
	return all, selected, notes, nil
}

// FindOthers lists the calls whose address matches a glob and none in exclude. It passes over the calls of the library,
// unless a glob names one in full.
func FindOthers(tree *refs.Tree, finder *locate.Finder, globs, exclude []config.Glob) (calls []*Call, err error) {
	var addresses []string
	for _, dir := range tree.Modules {
		for _, block := range dir.Calls {
			c := newCall(dir, block, finder)
			addresses = append(addresses, c.Address())
			isWanted := config.AnyMatches(globs, c.Address()) && !config.AnyMatches(exclude, c.Address())
			isOther := !isGenerated(c.found.Dir) && c.found.Library == nil || slices.ContainsFunc(globs, c.isNamedBy)
			if isWanted && isOther && dir.Blocks[c.Address()] == block {
				calls = append(calls, c)
			}
		}
	}
	for _, glob := range slices.Concat(globs, exclude) {
		if strings.HasPrefix(glob.Pattern, "module.") && !slices.ContainsFunc(addresses, glob.Matches) {
			advice := cmp.Or(suggest.Sentence(glob.Pattern, addresses), " Add --recursive to look in child modules.")
			return nil, fmt.Errorf("no call in %q matches %q.%s", tree.Modules[0].Path, glob.Pattern, advice)
		}
	}
	return calls, nil
}

// NotEntered lists the local modules below the tree's own that have calls of the library.
func NotEntered(tree *refs.Tree, finder *locate.Finder) (dirs []string) {
	all := slices.Clone(tree.Modules)
	for i := 0; i < len(all); i++ {
		for _, block := range all[i].Calls {
			if c := newCall(all[i], block, finder); c.mayBeOfLibrary() {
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

func configFiles(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && load.IsConfig(entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func hasFiles(dir string) bool { return len(configFiles(dir)) > 0 }

// isGenerated recognises a module of a library by the notice that starts its files.
func isGenerated(dir string) bool {
	return slices.ContainsFunc(configFiles(dir), func(path string) bool {
		src, _ := os.ReadFile(path)
		return model.IsGenerated(src)
	})
}
