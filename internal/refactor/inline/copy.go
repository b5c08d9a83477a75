package inline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/tfexpr"
)

// Copy is the layout of a folder for scanners, and what has to go into it.
type Copy struct {
	// base is the folder that the copy's top stands for.
	base string
	// roots are the directories that the user named.
	roots []string
	// modules are copied with their Terraform files. Of assets, only the files that their code names are.
	modules, assets []string
	// globs name further files in the roots.
	globs []string
	// LeftOut names the files of the roots that are not in the copy, once it is written.
	LeftOut []string
	// Remote names the calls that stay and whose module is not in the copy.
	Remote []string
}

// NewCopy lays out a copy whose top is the directory, or the nearest folder above them all.
func NewCopy(dirs, globs []string) *Copy {
	var roots []string
	base := fspath.Real(dirs[0])
	for _, dir := range dirs {
		roots = append(roots, fspath.Real(dir))
		for !fspath.Contains(base, fspath.Real(dir)) && filepath.Dir(base) != base {
			base = filepath.Dir(base)
		}
	}
	return &Copy{base: base, roots: roots, globs: globs}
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

func (c *Copy) addAssets(dir string) {
	if dir = fspath.Real(dir); !slices.Contains(c.assets, dir) {
		c.assets = append(c.assets, dir)
	}
}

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
