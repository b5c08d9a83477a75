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

// placeOf gives the path in the copy for a real path. What lies above the top goes into external/.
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
		if child := module.Source(call).Dir; child != "" && isGenerated(dir) {
			c.addModule(child)
		}
	}
}

// keepCalls takes in a directory and the local modules that it still calls, and points the calls at their copies.
func (c *Copy) keepCalls(p *pass) {
	c.addModule(p.dir.Path)
	for _, call := range p.dir.Calls {
		source := p.dir.Source(call)
		switch {
		case p.byAddress["module."+call.Name] != nil || source.Text == "":
		case source.Dir == "":
			c.Remote = append(c.Remote, fmt.Sprintf("%s: module.%s is not local, so the copy holds only its call",
				place(call.DefRange), call.Name))
		case hasFiles(source.Dir):
			c.addModule(source.Dir)
			from, to := c.placeOf(fspath.Real(p.dir.Path)), c.placeOf(fspath.Real(source.Dir))
			relative, err := filepath.Rel(from, to)
			argument := call.Attributes["source"]
			if err == nil && locate.Join(from, source.Text) != to && call.Syntax != nil && argument != nil {
				code := tfexpr.Quote(localSource(filepath.ToSlash(relative)))
				p.amend(call.Syntax, edit.Replace(argument.Expr.Range(), code))
			}
		}
	}
}
