package inline

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/tfexpr"
)

// Copy is the layout of a folder for scanners, and what has to go into it.
type Copy struct {
	// base is the folder that the copy's top stands for.
	base string
	// modules are copied with their Terraform files, and assets without.
	modules, assets []string
	// Remote names the calls that stay and whose module is not in the copy.
	Remote []string
}

// NewCopy lays out a copy whose top is the directory, or the nearest folder above them all.
func NewCopy(dirs []string) *Copy {
	base := fspath.Real(dirs[0])
	for _, dir := range dirs {
		for !fspath.Contains(base, fspath.Real(dir)) && filepath.Dir(base) != base {
			base = filepath.Dir(base)
		}
	}
	return &Copy{base: base}
}

// placeOf gives the path in the copy for a real path. What lies above the top, or in a hidden folder, goes into external/.
func (c *Copy) placeOf(real string) string {
	relative, err := filepath.Rel(c.base, real)
	if err != nil {
		relative = filepath.Join("..", strings.TrimPrefix(real, filepath.VolumeName(real)))
	}
	parts := strings.Split(filepath.ToSlash(relative), "/")
	ups := 0
	for ups < len(parts) && parts[ups] == ".." {
		ups++
	}
	inside := filepath.Join(parts[ups:]...)
	switch {
	case ups > 1:
		return filepath.Join("external-"+strconv.Itoa(ups), inside)
	case ups == 1:
		return filepath.Join("external", inside)
	}
	// Scanners pass over .terraform, and so should the copy's readers.
	return filepath.FromSlash(strings.ReplaceAll("/"+filepath.ToSlash(relative), "/.terraform/", "/installed/")[1:])
}

func (c *Copy) addAssets(dir string) { c.assets = append(c.assets, fspath.Real(dir)) }

// addModule takes a module in as it is, with the local modules that it calls.
func (c *Copy) addModule(dir string) {
	if dir = fspath.Real(dir); slices.Contains(c.modules, dir) {
		return
	}
	c.modules = append(c.modules, dir)
	module, _ := load.Read(dir)
	for _, call := range module.Calls {
		if source, _ := call.Literal("source"); locate.IsLocal(source) && isGenerated(dir) {
			c.addModule(locate.Join(dir, source))
		}
	}
}

// keepCalls takes in a directory and the local modules that it still calls, and makes the calls lead to their copies.
func (c *Copy) keepCalls(p *pass) {
	c.addModule(p.dir.Path)
	for _, call := range p.dir.Calls {
		source, _ := call.Literal("source")
		dir := fspath.Real(locate.Join(fspath.Real(p.dir.Path), source))
		switch {
		case p.byAddress["module."+call.Name] != nil || source == "":
		case !locate.IsLocal(source):
			c.Remote = append(c.Remote, fmt.Sprintf("%s: module.%s is not local, so the copy holds only its call", place(call.DefRange), call.Name))
		case hasFiles(dir):
			c.addModule(dir)
			from, to := c.placeOf(fspath.Real(p.dir.Path)), c.placeOf(dir)
			if relative, err := filepath.Rel(from, to); err == nil && locate.Join(from, source) != to && call.Syntax != nil {
				p.amend(call.Syntax, edit.Replace(call.Attributes["source"].Expr.Range(), tfexpr.Quote(localSource(filepath.ToSlash(relative)))))
			}
		}
	}
}

// Files gives the content of the copy, by slash-separated path. It leaves out the folder in skip.
func (c *Copy) Files(changes []edit.Change, skip string) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, dir := range slices.Concat(c.modules, c.assets) {
		if err := c.read(files, dir, slices.Contains(c.modules, dir), fspath.Real(skip)); err != nil {
			return nil, err
		}
	}
	for _, change := range changes {
		files[filepath.ToSlash(filepath.Join(c.placeOf(fspath.Real(filepath.Dir(change.Path))), filepath.Base(change.Path)))] = change.After
	}
	return files, nil
}

// read takes a directory's files, and those of the folders below it that are no modules, such as templates and policies.
func (c *Copy) read(files map[string][]byte, dir string, withCode bool, skip string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		name := entry.Name()
		switch {
		case err != nil || path == dir:
			return err
		case entry.IsDir() && (path == skip || isLeftOut(path)):
			return filepath.SkipDir
		case entry.IsDir() || strings.Contains(name, ".tfstate") || strings.HasPrefix(name, ".tfmodgen") || !withCode && load.IsConfig(name):
			return nil
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil //nolint:nilerr // A link may lead nowhere, or to a folder.
		}
		content, err := os.ReadFile(path)
		if !isSavedPlan(content) {
			files[filepath.ToSlash(c.placeOf(path))] = content
		}
		return err
	})
}

func isLeftOut(dir string) bool {
	name := filepath.Base(dir)
	has := func(file string) bool {
		_, err := os.Stat(filepath.Join(dir, file))
		return err == nil
	}
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"examples", "tests", "node_modules", "terraform.tfstate.d"}, name) ||
		hasFiles(dir) || has(outdir.ManifestName) || has(MarkerName)
}

// isSavedPlan recognises the archive of `plan -out`, which holds a state, whatever its name.
func isSavedPlan(content []byte) bool {
	return len(content) > 36 && string(content[:4]) == "PK\x03\x04" && string(content[30:36]) == "tfplan"
}
