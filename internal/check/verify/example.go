package verify

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tfmodgen/internal/terraform/load"
)

// Example is one folder under a module's examples folder.
type Example struct {
	// Module is the module's folder under the one that was searched, with forward slashes.
	Module string
	Name   string
	Dir    string
}

// Find lists the examples under root, by module and name. Hidden folders are not searched.
func Find(root string) ([]Example, error) {
	if info, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no folder %s; run gen first, or name the folder that holds the modules", root)
	} else if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; name the folder that holds the modules", root)
	}
	top, err := filepath.Abs(root)
	if err == nil {
		top, err = filepath.EvalSymlinks(top)
	}
	if err != nil {
		return nil, err
	}
	dirs, err := load.Dirs(top)
	var examples []Example
	for _, dir := range dirs {
		if filepath.Base(filepath.Dir(dir)) == "examples" {
			module, _ := filepath.Rel(top, filepath.Dir(filepath.Dir(dir))) // both are absolute
			examples = append(examples, Example{Module: filepath.ToSlash(module), Name: filepath.Base(dir), Dir: dir})
		}
	}
	if err == nil && len(examples) == 0 {
		err = fmt.Errorf(
			"there is no example under %s: verify looks for MODULE/examples/NAME/*.tf; run gen first, or name another folder",
			root,
		)
	}
	slices.SortFunc(
		examples,
		func(a, b Example) int { return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Name, b.Name)) },
	)
	return examples, err
}

// Shard is one of several equal parts of the work. The zero Shard is all of it.
type Shard struct{ Index, Count int }

// ParseShard reads I/N, where I counts from 1.
func ParseShard(text string) (shard Shard, err error) {
	_, err = fmt.Sscanf(text, "%d/%d", &shard.Index, &shard.Count)
	if err != nil || shard.String() != text || shard.Index < 1 || shard.Index > shard.Count {
		return Shard{}, fmt.Errorf("%q is not a shard; write I/N with I from 1 to N, such as 2/4", text)
	}
	return shard, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Of deals the modules out in turn, which parts neighbours that are alike in size. A module's examples
// stay together, since only together do they tell which members are never planned.
func (s Shard) Of(examples []Example) (own []Example) {
	module := 0
	for i, example := range examples {
		if i > 0 && example.Module != examples[i-1].Module {
			module++
		}
		if s.Count == 0 || module%s.Count == s.Index-1 {
			own = append(own, example)
		}
	}
	return own
}
