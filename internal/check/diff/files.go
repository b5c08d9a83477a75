package diff

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"golang.org/x/sync/errgroup"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
)

// FileOptions say what CompareFiles compares.
type FileOptions struct {
	// Selects chooses among the modules, by their folder in the library and by the Kind and Type of their changes.
	Selects func(dir string, kind schema.Kind, name string) bool
	// MinTerraform is the version that callers are known to have, or nil.
	MinTerraform *version.Version
}

// stored is a module in the files of a library.
type stored struct {
	subject
	folder wiring.Folder
	// isMany marks the many/ folder of a generated module. Its changes are those of that module.
	isMany bool
}

// CompareFiles lists what changes for callers between two versions of a library. Modules pair by folder.
func CompareFiles(ctx context.Context, old, now wiring.Folder, options FileOptions) (*Report, error) {
	before, err := modulesIn(old, options)
	if err != nil {
		return nil, err
	}
	after, err := modulesIn(now, options)
	if err != nil {
		return nil, err
	}
	if len(before)+len(after) == 0 {
		return nil, fmt.Errorf("%s has no module to compare, in either version", now.Path)
	}
	var parts []*comparison
	var folders []string
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	pair(before, after, func(m *stored) string { return m.dir }, func(dir string, old, now *stored) {
		c := &comparison{}
		parts = append(parts, c)
		if old != nil && !old.isMany || old == nil && !now.isMany {
			folders = append(folders, dir)
		}
		workers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return c.storedModule(old, now, options.MinTerraform)
		})
	})
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	var all comparison
	for _, c := range parts {
		all.changes, all.constraints = append(all.changes, c.changes...), append(all.constraints, c.constraints...)
		all.reworded = all.reworded || c.reworded
	}
	report := all.report(folders)
	report.FromFiles = true
	report.HasGenerated = slices.ContainsFunc(after, func(m *stored) bool { return m.kind != HandWrittenKind })
	return report, nil
}

// notModules matches the folders whose code nobody calls.
var notModules = regexp.MustCompile(`(^|/)(examples?|tests?)(/|$)`)

func modulesIn(library wiring.Folder, options FileOptions) (modules []*stored, err error) {
	paths, err := load.DirsFS(library.Files, library.Path)
	if err != nil {
		return nil, err
	}
	generated := map[string]*stored{}
	for _, folder := range paths {
		relative, _ := filepath.Rel(library.Path, folder)
		dir := filepath.ToSlash(relative)
		top, _, _ := strings.Cut(dir, "/")
		m := &stored{subject: subject{dir: dir, name: dir, kind: HandWrittenKind},
			folder: wiring.Folder{Files: library.Files, Path: folder}}
		switch parent := generated[path.Dir(dir)]; {
		case parent != nil && path.Base(dir) == "many":
			m.kind, m.name, m.isMany = parent.kind, parent.name, true
		case generated[top] != nil, notModules.MatchString(dir) && (dir != top || !m.isGenerated()):
			// What else lies in a blueprint's module is compared as a part of it.
			continue
		case m.isGenerated():
			generated[dir] = m
			m.kind, m.name = kindOf(filepath.ToSlash(folder)), path.Base(dir)
		}
		if options.Selects(dir, m.kind, m.name) {
			modules = append(modules, m)
		}
	}
	return modules, nil
}

func kindOf(folder string) schema.Kind {
	for _, kind := range schema.Kinds {
		if path.Base(path.Dir(folder)) == kind.Folder() {
			return kind
		}
	}
	return BlueprintKind
}

func (m *stored) read(name string) []byte {
	text, _ := fs.ReadFile(m.folder.Files, path.Join(filepath.ToSlash(m.folder.Path), name))
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func (m *stored) isGenerated() bool {
	return model.IsGenerated(m.read("versions.tf")) || model.IsGenerated(m.read("outputs.tf"))
}

// texts gives the files at the top of the module's folder.
func (m *stored) texts() map[string][]byte {
	entries, _ := fs.ReadDir(m.folder.Files, m.folder.Path)
	texts := map[string][]byte{}
	for _, entry := range entries {
		if load.IsConfig(entry.Name()) || model.IsPage(entry.Name()) {
			texts[entry.Name()] = m.read(entry.Name())
		}
	}
	return texts
}

var deprecationLine = regexp.MustCompile(`(?m)^> Deprecated[.:] ?(.*)$`)

// docs reads from a generated README whether the module's type is deprecated.
func (m *stored) docs() schema.Docs {
	match := deprecationLine.FindSubmatch(m.read("README.md"))
	if match == nil {
		return schema.Docs{}
	}
	return schema.Docs{Deprecated: true, DeprecationMessage: strings.ReplaceAll(string(match[1]), `\`, "")}
}

// readsOtherFiles matches code that may depend on more than its own text.
var readsOtherFiles = regexp.MustCompile(`"\.\.?[/\\"]|path\.module`)

func (c *comparison) storedModule(old, now *stored, minTerraform *version.Version) error {
	switch {
	case old == nil:
		c.add(place{module: &now.subject, part: Module}, nil, Added, false, "added")
		return nil
	case now == nil:
		c.moduleRemoved(place{module: &old.subject, part: Module}, old.docs())
		return nil
	}
	// Parsing is most of the cost, and most modules of a large library stay as they are.
	texts := old.texts()
	c.reworded = !maps.EqualFunc(texts, now.texts(), bytes.Equal)
	maps.DeleteFunc(texts, func(name string, _ []byte) bool { return model.IsPage(name) })
	if old.isMany || !c.reworded && !slices.ContainsFunc(slices.Collect(maps.Values(texts)), readsOtherFiles.Match) {
		return nil
	}
	mapping, diags := wiring.Compare(old.folder, now.folder, nil)
	if diags.HasErrors() {
		return diags
	}
	old.mapping, old.variables = mapping, mapping.Old.Variables
	at := place{module: &old.subject, part: Module}
	c.docs(at, old.docs(), now.docs())
	c.providers(at.module, mapping.Old.Requirements(), mapping.New.Requirements())
	needed := mapping.New.OldestTerraform()
	c.terraformVersion(at, mapping.Old.OldestTerraform(), needed, minTerraform != nil && !needed.GreaterThan(minTerraform))
	w := wired{c, at.module, mapping}
	w.inputs()
	w.outputs()
	w.resources()
	w.conditions()
	if !slices.ContainsFunc(c.changes, func(change *Change) bool { return change.Breaking }) {
		old.mapping = nil // No caller will be looked at, and it is large.
	}
	return nil
}
