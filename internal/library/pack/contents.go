package pack

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
)

var (
	// leftovers are what Git, a desktop or a run in the folder leaves, at any depth. They may hold secrets.
	leftovers = []string{".git", ".DS_Store", ".terraform", ".terraform.*", ".terragrunt-cache", "*.tfstate", "*.tfstate.*", "*.tfvars", "*.tfvars.json", "*.tfplan", "tfplan", "crash.log"}
	// reading is for people and their editors. It is packed only if the module's code names it.
	reading = []string{"README.md", "examples", "tests", "inputs.schema.json", "many/README.md", "many/*.schema.json"}
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// file is one entry of an archive.
type file struct {
	content    string
	executable bool
}

// contents holds an archive's files by slash-separated path.
type contents map[string]file

// readModule returns the files that a call of the module in dir needs.
func readModule(dir string, isGenerated func(name string) bool) (contents, error) {
	files, tree := contents{}, os.DirFS(dir)
	var putOff, withheld []string
	add := func(start string) error {
		return fs.WalkDir(tree, start, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			isReading := name != start && matchesAny(reading, name)
			isLeftover := matchesAny(leftovers, path.Base(name)) && !isGenerated(name)
			if isReading {
				putOff = append(putOff, name)
			} else if isLeftover {
				withheld = append(withheld, name)
			}
			switch isLeftOut := isReading || isLeftover; {
			case isLeftOut && entry.IsDir():
				return fs.SkipDir
			case !isLeftOut && !entry.IsDir():
				files[name], err = readFile(filepath.Join(dir, name), isGenerated(name))
			}
			return err
		})
	}
	if err := add("."); err != nil {
		return nil, err
	}
	for _, name := range putOff {
		if files.mention(name) {
			if err := add(name); err != nil {
				return nil, err
			}
		}
	}
	if i := slices.IndexFunc(withheld, files.mention); i >= 0 {
		return nil, fmt.Errorf("the module's code names %s, and such a file is never packed, since it may hold secrets; rename it if callers are to have it", filepath.Join(dir, withheld[i]))
	}
	return files, files.checkSelfContained(dir)
}

// readFile follows a link to a file, which an archive for Terraform cannot hold.
func readFile(name string, isGenerated bool) (file, error) {
	info, err := os.Stat(name)
	if err != nil {
		return file{}, err
	} else if !info.Mode().IsRegular() {
		return file{}, fmt.Errorf("%s is not a regular file; put a copy in the place of a link to a folder", name)
	}
	content, err := os.ReadFile(name)
	if isGenerated && load.IsConfig(filepath.Base(name)) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) // as gen wrote it, whatever Git did on checkout
	}
	return file{string(content), info.Mode()&0o100 != 0 || bytes.HasPrefix(content, []byte("#!"))}, err
}

// mention reports whether a configuration file names the path: after path.module, as a source, or in a pattern of fileset.
func (c contents) mention(target string) bool {
	for name, file := range c {
		if load.IsConfig(path.Base(name)) && slices.ContainsFunc([]string{"${path.module}/", `"./`, `path.module, "`}, func(before string) bool {
			return strings.Contains(file.content, before+target)
		}) {
			return true
		}
	}
	return false
}

// checkSelfContained refuses a module whose calls or paths lead out of its folder, since they would fail for every caller.
func (c contents) checkSelfContained(dir string) error {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if !load.IsConfig(path.Base(name)) || !strings.Contains(c[name].content, "../") {
			continue
		}
		folder := filepath.Join(dir, path.Dir(name))
		if above := strings.Repeat("../", strings.Count(name, "/")+1); strings.Contains(c[name].content, "${path.module}/"+above) {
			return fmt.Errorf("%s reads a file outside %s, which its archive would not hold; move the file into the module", filepath.Join(dir, name), dir)
		}
		config, diags := load.Read(folder)
		if diags.HasErrors() {
			return diags
		}
		for _, call := range config.Calls {
			if source := config.Source(call); source.Dir != "" && !fspath.Contains(fspath.Real(dir), fspath.Real(source.Dir)) {
				return fmt.Errorf("%s: the call of %s leads out of %s, so its archive would not hold that module; move it inside, or call it by its published address",
					call.DefRange, source.Text, dir)
			}
		}
	}
	return nil
}
