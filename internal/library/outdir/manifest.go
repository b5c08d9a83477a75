package outdir

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"tfmodgen/internal/provider/schema"
)

// The files that tfmodgen keeps for itself in the output folder.
const (
	ManifestName = ".tfmodgen-manifest.json"
	// The journal is the manifest that a run is moving to. It is there only while files are being put in place, or after a
	// kill.
	journalName = ".tfmodgen-journal.json"
	stagingName = ".tfmodgen-staging"
)

// manifestVersion 2 added blueprints, and 3 their file globs. Each earlier version is a part of the next, so it reads
// as it is.
const manifestVersion = 3

// manifest records the files that tfmodgen owns.
type manifest struct {
	Version int              `json:"version"`
	Modules map[string]entry `json:"modules"` // by the module's folder
	Indexes map[string]entry `json:"indexes"` // by the provider's folder
}

// entry is one folder's share of the manifest.
type entry struct {
	About
	// Adopted is set once adopt has made code call the module.
	Adopted bool              `json:"adopted,omitzero"`
	Files   map[string]string `json:"files"` // hashes, by path inside the folder
}

// About is what later runs need to know of a module. With it, a run for some modules can write the index of all.
type About struct {
	Source          string                   `json:"source,omitempty"`
	ProviderVersion string                   `json:"provider_version,omitempty"`
	Summary         string                   `json:"summary,omitempty"`
	Extras          map[string]schema.Extras `json:"extras,omitempty"`
	// FileGlobs is a blueprint's files setting, which pack follows too. It is nil if that is not set.
	FileGlobs []string `json:"file_globs,omitzero"`
}

// KeptExtras returns the Extras of all modules in a folder. A manifest that cannot be read has none; Check and Write
// report it.
func KeptExtras(root string) map[string]schema.Extras {
	all := map[string]schema.Extras{}
	if stored, _, err := readManifest(filepath.Join(root, ManifestName)); err == nil {
		for _, module := range stored.Modules {
			maps.Copy(all, module.Extras)
		}
	}
	return all
}

// hash ignores the difference between CRLF and LF, which Git may introduce on checkout.
func hash(content []byte) string {
	if bytes.IndexByte(content, '\r') >= 0 {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func newManifest() *manifest {
	return &manifest{Modules: map[string]entry{}, Indexes: map[string]entry{}}
}

// hashes returns every owned file's hash, by path inside the output folder.
func (m *manifest) hashes() map[string]string {
	all := map[string]string{}
	for _, entries := range []map[string]entry{m.Modules, m.Indexes} {
		for dir, entry := range entries {
			for name, hash := range entry.Files {
				all[dir+"/"+name] = hash
			}
		}
	}
	return all
}

func (m *manifest) encode() ([]byte, error) {
	m.Version = manifestVersion
	text, err := json.Marshal(m, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return append(text, '\n'), err
}

// readManifest returns an empty manifest and no text if the file does not exist.
func readManifest(file string) (stored *manifest, text []byte, err error) {
	stored = newManifest()
	text, err = os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return stored, nil, nil
	}
	if err == nil {
		text, err = unicode.UTF8BOM.NewDecoder().Bytes(text)
	}
	if err != nil {
		return nil, nil, err
	}
	var header struct {
		Version int `json:"version"`
	}
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return nil, nil, damaged(file, err)
	case header.Version < 1:
		return nil, nil, damaged(file, errors.New("it has no version"))
	case header.Version > manifestVersion:
		return nil, nil, fmt.Errorf("%s has format version %d, and this tfmodgen knows up to %d; upgrade tfmodgen", file,
			header.Version, manifestVersion)
	}
	if err := json.Unmarshal(text, stored); err != nil {
		return nil, nil, damaged(file, err)
	}
	if stored.Modules == nil || stored.Indexes == nil {
		return nil, nil, damaged(file, errors.New("modules or indexes is null"))
	}
	if err := errors.Join(checkPaths(stored.Modules, 3), checkPaths(stored.Indexes, 1)); err != nil {
		return nil, nil, damaged(file, err)
	}
	return stored, text, nil
}

// checkPaths keeps a damaged manifest from pointing a removal outside the output folder.
func checkPaths(entries map[string]entry, depth int) error {
	for dir, entry := range entries {
		if !isInside(dir) || !isBlueprint(dir) && strings.Count(dir, "/") != depth-1 {
			return fmt.Errorf("%q is not a generated folder", dir)
		}
		for name := range entry.Files {
			if !isInside(name) {
				return fmt.Errorf("%q is not a path inside %s", name, dir)
			}
		}
	}
	return nil
}

// isBlueprint tells a blueprint's folder, NAME, from a plain module's.
func isBlueprint(dir string) bool { return !strings.Contains(dir, "/") }

func isInside(slashed string) bool {
	return fs.ValidPath(slashed) && filepath.IsLocal(slashed) && slashed != "."
}

func damaged(file string, cause error) error {
	return fmt.Errorf("%s is damaged (%w); restore it from version control, or delete it and run gen again, "+
		"which takes back every file that is as it would write it", file, cause)
}

// takeOver adds those files of a killed run's journal that the run had put in place.
func (m *manifest) takeOver(journal *manifest, root string) {
	for _, pair := range [][2]map[string]entry{{m.Modules, journal.Modules}, {m.Indexes, journal.Indexes}} {
		entries, planned := pair[0], pair[1]
		for dir, plan := range planned {
			for name, want := range plan.Files {
				if content, err := os.ReadFile(filepath.Join(root, dir, name)); err != nil || hash(content) != want {
					continue
				}
				if entries[dir].Files == nil {
					entries[dir] = entry{About: plan.About, Adopted: plan.Adopted, Files: map[string]string{}}
				}
				entries[dir].Files[name] = want
			}
		}
	}
}
