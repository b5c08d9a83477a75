package calls

import (
	"cmp"
	"path/filepath"
)

// function answers for Terragrunt's own functions that name a path or read another file.
func (u *unit) function(g *gruntFile, name string, args []Value) (Value, bool) {
	arg := ""
	if len(args) > 0 {
		var known bool
		if arg, known = args[0].text(); !known {
			return nil, false
		}
	}
	switch name {
	case "get_terragrunt_dir":
		return text(g.home), true
	case "get_original_terragrunt_dir":
		return text(u.dir), true
	case "abspath":
		return text(from(g.home, arg)), true
	case "get_repo_root":
		root, inRepository := repositoryRoot(g.home)
		return text(root), inRepository
	case "get_path_to_repo_root":
		root, inRepository := repositoryRoot(g.home)
		return relative(g.home, root), inRepository
	case "get_path_from_repo_root":
		root, inRepository := repositoryRoot(g.home)
		return relative(root, g.home), inRepository
	case "get_parent_terragrunt_dir":
		return text(u.parent(g, arg)), !u.incomplete
	case "path_relative_to_include":
		return relative(u.parent(g, arg), g.home), !u.incomplete
	case "path_relative_from_include":
		return relative(g.home, u.parent(g, arg)), !u.incomplete
	case "find_in_parent_folders":
		if path, found := findUpward(filepath.Dir(g.home), cmp.Or(arg, unitFile)); found {
			return text(path), true
		} else if len(args) > 1 {
			return args[1], true
		}
	case "read_terragrunt_config":
		path := from(g.home, arg)
		return memo(u.configs, path, func() Value {
			if file, _ := u.open(path, filepath.Dir(path)); file != nil {
				return file.exposed()
			}
			return unknown
		}), true
	}
	return nil, false
}

// parent gives the directory of the included file that a path function in g refers to.
func (u *unit) parent(g *gruntFile, label string) string {
	if g.dir == u.dir {
		for _, included := range u.includes {
			if label == "" || label == included.label {
				return included.dir
			}
		}
	}
	return g.dir
}

func repositoryRoot(dir string) (string, bool) {
	git, found := findUpward(dir, ".git")
	return filepath.Dir(git), found
}

func findUpward(dir, name string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, name); exists(path) {
			return path, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

func relative(base, target string) Value {
	path, err := filepath.Rel(base, target)
	if err != nil {
		return unknown
	}
	return text(filepath.ToSlash(path))
}
