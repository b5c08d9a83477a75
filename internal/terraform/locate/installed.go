package locate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"tfmodgen/internal/base/fspath"

	"github.com/hashicorp/go-version"
)

// callKey names a call by the real directory that it stands in.
type callKey struct{ dir, name string }

// installation is a record of modules.json, which terraform init writes.
type installation struct {
	Key, Source, Version, Dir string
}

// AddRoot notes what terraform init installed for the root module in dir, and for the modules below it.
func (f *Finder) AddRoot(dir string) {
	dir = fspath.Real(dir)
	f.readManifest(dir, dir)
}

// readManifest reads the manifest of a root module that was initialised in workDir, which Terragrunt makes a copy.
// A manifest that cannot be read counts as none: its calls are then reported as not installed.
func (f *Finder) readManifest(root, workDir string) {
	var manifest struct{ Modules []installation }
	src, err := os.ReadFile(filepath.Join(DataDir(workDir), "modules", "modules.json"))
	if err != nil || json.Unmarshal(src, &manifest) != nil {
		return
	}
	callers := map[string]string{"": root}
	for _, record := range manifest.Modules {
		callers[record.Key] = fspath.Real(Join(root, record.Dir))
	}
	for _, record := range manifest.Modules {
		parent, name := "", record.Key
		if i := strings.LastIndex(name, "."); i >= 0 {
			parent, name = name[:i], name[i+1:]
		}
		if record.Dir = fspath.Real(Join(workDir, record.Dir)); fspath.IsDir(record.Dir) {
			key := callKey{callers[parent], name}
			f.installed[key] = append(f.installed[key], record)
		}
	}
}

// satisfies reports whether what is installed is still what the call asks for.
func (i installation) satisfies(source address, constraint string) bool {
	if !parseAddress(i.Source).sameAs(source) {
		return false
	}
	if constraint == "" {
		return true
	}
	wanted, err := version.NewConstraint(constraint)
	if err != nil {
		return false
	}
	installed, err := version.NewVersion(i.Version)
	return err == nil && wanted.Check(installed)
}
