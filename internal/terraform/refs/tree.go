package refs

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
)

// Tree is the modules that one run rewrites, linked to their callers and to their local children.
type Tree struct {
	// Roots are the named directories, less those that are only children of other modules of the run.
	Roots []*Module
	// Modules are those to rewrite: the named ones, and in a recursive run all the local modules below them.
	Modules []*Module
	// NotEntered lists the local children with resources that a run without recursion leaves alone.
	NotEntered []string
	// Unread names the places where the search for callers failed or stopped.
	Unread []string
	// States says where the modules find their instances. By default they have no state.
	States StateSource

	ctx       context.Context
	finder    *locate.Finder
	files     fs.FS
	dirs      []string
	recursive bool
	// linked holds the modules of the run, their local children and their callers.
	linked []*Module
	// byPath holds every module that was asked for, by real path. One that cannot be read is nil.
	byPath map[string]*Module
	nearby *neighbours
	given  []*placedState
}

// Call is a module block, and the module that it stands in.
type Call struct {
	In *Module
	*load.Block
}

// UsesInArgument lists the references in one argument of the call.
func (c Call) UsesInArgument(name string) []*Use {
	uses := slices.Clone(c.In.UsesIn[addrs.CallBlock(c.Name)])
	return slices.DeleteFunc(uses, func(u *Use) bool { return !u.IsMeta(name) })
}

// Load reads the directories, their local children, and the directories nearby that call any of them.
// The error is hcl.Diagnostics if a file of a module to rewrite does not parse.
func Load(ctx context.Context, dirs []string, recursive bool) (*Tree, error) {
	return loadFrom(ctx, load.Disk, dirs, recursive)
}

// Reread gives the tree as it would be if the files on disk at these paths had these texts. It has the same States.
func (t *Tree) Reread(texts map[string][]byte) (*Tree, error) {
	edited, err := loadFrom(t.ctx, load.Edited(texts), t.dirs, t.recursive)
	if err == nil {
		edited.States = t.States
	}
	return edited, err
}

func loadFrom(ctx context.Context, files fs.FS, dirs []string, recursive bool) (*Tree, error) {
	t := &Tree{
		ctx: ctx, files: files, dirs: dirs, recursive: recursive,
		finder: locate.NewFinder(locate.Library{}), byPath: map[string]*Module{},
	}
	for _, dir := range dirs {
		if err := t.enter(dir); err != nil {
			return nil, err
		}
	}
	named := slices.Clone(t.Modules)
	if err := t.addChildren(recursive); err != nil {
		return nil, err
	}
	t.nearby = findNeighbours(ctx, t.Modules)
	t.addCallers()
	for _, m := range t.linked {
		if diags := m.analyse(); diags.HasErrors() && m.InRun {
			return nil, diags
		}
		t.finder.AddRoot(m.Path)
		m.linkChildren()
	}
	for _, m := range t.linked {
		m.placeMoves()
		m.placeImports()
	}
	t.Roots = slices.DeleteFunc(named, func(m *Module) bool {
		return !m.MayHaveState && slices.ContainsFunc(m.Lineage()[1:], func(caller *Module) bool { return caller.InRun })
	})
	return t, ctx.Err()
}

// enter makes a directory part of the run.
func (t *Tree) enter(dir string) error {
	if t.byPath[fspath.Real(dir)] != nil {
		return nil
	}
	m, err := t.link(dir)
	if err != nil {
		return err
	}
	if len(m.Files) == 0 {
		return fmt.Errorf("%q has no Terraform files; run the command in the directory that holds them, "+
			"or name it with --dir", dir)
	}
	m.InRun, t.Modules = true, append(t.Modules, m)
	return nil
}

func (t *Tree) link(dir string) (*Module, error) {
	m, err := t.read(dir)
	if err == nil {
		t.linked = append(t.linked, m)
	}
	return m, err
}

func (t *Tree) addChildren(recursive bool) error {
	for i := 0; i < len(t.linked); i++ { //nolint:intrange // The list grows in the loop.
		for _, call := range t.linked[i].Calls {
			path := t.linked[i].localChild(call)
			if _, isRead := t.byPath[path]; path == "" || isRead || isLibraryModule(path) {
				continue
			}
			dir := t.nameOf(path)
			if !recursive {
				if child, err := t.link(dir); err != nil || child.hasResources() {
					t.NotEntered = append(t.NotEntered, dir)
				}
			} else if !fspath.IsDir(path) {
				return fmt.Errorf("%s:%d: module.%s calls %s, which is not a directory",
					call.File.Path, call.DefRange.Start.Line, call.Name, dir)
			} else if err := t.enter(dir); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Tree) addCallers() {
	t.Unread = slices.Clone(t.nearby.unread)
	for _, path := range t.nearby.undecided {
		// The states of a module of the run are read, whatever it calls.
		if m := t.byPath[path]; m == nil || !m.InRun {
			t.Unread = append(t.Unread, t.nameOf(path))
		}
	}
	seen := map[string]bool{}
	var add func(path string)
	add = func(path string) {
		if seen[path] {
			return
		}
		seen[path] = true
		for _, caller := range t.nearby.callers[path] {
			if _, isRead := t.byPath[caller]; !isRead {
				if _, err := t.link(t.nameOf(caller)); err != nil {
					t.Unread = append(t.Unread, t.nameOf(caller))
				}
			}
			add(caller)
		}
	}
	for _, m := range t.Modules {
		add(m.realPath)
	}
}

// nameOf spells a real path for the user: absolute if the first directory was, and else from the working directory.
func (t *Tree) nameOf(path string) string {
	if relative, err := filepath.Rel(fspath.Real("."), path); err == nil && !filepath.IsAbs(t.Modules[0].Path) {
		return relative
	}
	return path
}

// localChild gives the real path of a call's module if it is local, and else "".
func (m *Module) localChild(call *load.Block) string {
	if dir := m.Source(call).Dir; dir != "" {
		return fspath.Real(dir)
	}
	return ""
}

func (m *Module) linkChildren() {
	for _, call := range m.Calls {
		if child := m.tree.byPath[m.localChild(call)]; child != nil {
			m.children[addrs.CallBlock(call.Name)] = child
			child.Callers = append(child.Callers, Call{m, call})
		}
	}
}

// Child reads the module of a call, local or installed. It gives nil if that is not there or does not parse.
func (m *Module) Child(call *load.Block) *Module {
	dir := m.ModuleDir(call)
	if dir == "" {
		return nil
	}
	child, isRead := m.tree.byPath[fspath.Real(dir)]
	if !isRead {
		if child, _ = m.tree.read(dir); child != nil {
			_ = child.analyse() // A block declared twice is for Terraform to report; the outputs can still be read.
		}
	}
	return child
}

// ModuleDir gives the folder of a call's module, or "" if it is neither local nor installed.
func (m *Module) ModuleDir(call *load.Block) string {
	source := m.Source(call)
	return m.tree.finder.Call(m.Path, call.Name, source.Text, source.Version).Dir
}

// Lineage lists the module, and then each module that calls it, directly or not.
func (m *Module) Lineage() []*Module {
	if m.lineage == nil {
		m.lineage = []*Module{m}
		seen := map[*Module]bool{m: true}
		for i := 0; i < len(m.lineage); i++ {
			for _, call := range m.lineage[i].Callers {
				if !seen[call.In] {
					seen[call.In], m.lineage = true, append(m.lineage, call.In)
				}
			}
		}
	}
	return m.lineage
}

// IsRoot reports whether the module is one of its tree's Roots.
func (m *Module) IsRoot() bool { return slices.Contains(m.tree.Roots, m) }
