package calls

import (
	"path/filepath"
	"slices"

	"tfmodgen/internal/terraform/locate"
)

// function answers for Terragrunt's own functions that name a path or read another file.
func (u *unit) function(g *terragruntFile, name string, args []Value) (Value, bool) {
	arg := ""
	if len(args) > 0 {
		var known bool
		if arg, known = args[0].text(); !known {
			return unread(&Unreadable{Reason: PathNotStatic}), name == "read_terragrunt_config"
		}
	}
	switch name {
	case "get_terragrunt_dir":
		return text(g.home), true
	case "get_original_terragrunt_dir":
		return text(u.state.site.real), true
	case "abspath":
		return text(locate.Join(g.home, arg)), true
	case "get_repo_root":
		root, inRepository := u.repositoryRoot(g.home)
		return text(root), inRepository
	case "get_path_to_repo_root":
		root, inRepository := u.repositoryRoot(g.home)
		return relative(g.home, root), inRepository
	case "get_path_from_repo_root":
		root, inRepository := u.repositoryRoot(g.home)
		return relative(root, g.home), inRepository
	case "get_parent_terragrunt_dir":
		return text(u.parent(g, arg)), !u.incomplete
	case "path_relative_to_include":
		return relative(u.parent(g, arg), g.home), !u.incomplete
	case "path_relative_from_include":
		return relative(g.home, u.parent(g, arg)), !u.incomplete
	case "find_in_parent_folders":
		names := []string{arg}
		if arg == "" {
			names = unitFiles
		}
		if path, found := u.findUpward(filepath.Dir(g.home), names...); found {
			return text(path), true
		} else if len(args) > 1 {
			return args[1], true
		}
	case "read_terragrunt_config":
		path := locate.Join(g.home, arg)
		if !exists(u.state.site.original(path)) && len(args) > 1 {
			return args[1], true
		}
		return u.state.memo(u.configs, path, func() Value { return u.readConfig(path) }), true
	}
	return nil, false
}

func (u *unit) readConfig(path string) Value {
	switch file, _ := u.open(path, filepath.Dir(path)); {
	case file != nil:
		return file.exposed()
	case exists(u.state.site.original(path)):
		return unread(&Unreadable{DataBroken, u.state.site.name(path)})
	}
	return unread(&Unreadable{DataMissing, u.state.site.name(path)})
}

// parent gives the directory of the included file that a path function in g refers to.
func (u *unit) parent(g *terragruntFile, label string) string {
	if g.dir == u.state.site.real {
		for _, included := range u.includes {
			if label == "" || label == included.label {
				return included.file.dir
			}
		}
	}
	return g.dir
}

func (u *unit) repositoryRoot(dir string) (string, bool) {
	git, found := u.findUpward(dir, ".git")
	return filepath.Dir(git), found
}

// findUpward gives the nearest file of one of the names, in dir or above it.
func (u *unit) findUpward(dir string, names ...string) (path string, found bool) {
	_, found = findAncestor(dir, func(dir string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			path = filepath.Join(dir, name)
			return exists(u.state.site.original(path))
		})
	})
	return path, found
}

func relative(base, target string) Value {
	path, err := filepath.Rel(base, target)
	if err != nil {
		return unknown
	}
	return text(filepath.ToSlash(path))
}
