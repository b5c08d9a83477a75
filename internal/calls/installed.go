package calls

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"tfmodgen/internal/fspath"

	"github.com/hashicorp/go-version"
)

// installKey names a call by the real directory that it stands in.
type installKey struct{ dir, call string }

// installation is a record of .terraform/modules/modules.json.
type installation struct {
	Key, Source, Version, Dir string
}

// readManifest notes what `terraform init` installed for the root module at path and for the modules below it.
// A manifest that cannot be read leaves those calls unread, as if there were none.
func (s *scanner) readManifest(path string) {
	var manifest struct{ Modules []installation }
	src, err := os.ReadFile(filepath.Join(path, ".terraform", "modules", "modules.json"))
	if err != nil || json.Unmarshal(src, &manifest) != nil {
		return
	}
	root := fspath.Real(path)
	dirs := map[string]string{"": root}
	for _, record := range manifest.Modules {
		dirs[record.Key] = fspath.Real(from(root, record.Dir))
	}
	for _, record := range manifest.Modules {
		parent, name := "", record.Key
		if i := strings.LastIndex(name, "."); i >= 0 {
			parent, name = name[:i], name[i+1:]
		}
		record.Dir = dirs[record.Key]
		s.installed[installKey{dirs[parent], name}] = record
	}
}

// from resolves path against dir.
func from(dir, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

var localSource = regexp.MustCompile(`^\.\.?([/\\]|$)`)

func isLocal(source string) bool { return localSource.MatchString(source) || filepath.IsAbs(source) }

// sourceNoise is what Terraform adds to an address, or rewrites in it, before it writes the manifest.
var sourceNoise = regexp.MustCompile(`^(\w+::)?(\w+://)?(git@)?(registry\.(terraform\.io|opentofu\.org)/)?|\.git\b|[:/]`)

// satisfies reports whether what is installed is still what the call asks for.
func (i installation) satisfies(source, constraint string) bool {
	if !strings.EqualFold(sourceNoise.ReplaceAllString(i.Source, ""), sourceNoise.ReplaceAllString(source, "")) {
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
