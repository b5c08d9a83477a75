package refs

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// MentionsInTests is Mentions for the files that `terraform test` reads.
// A test can run another module, so they are never rewritten.
func (m *Module) MentionsInTests() map[string]hcl.Range {
	found := map[string]hcl.Range{}
	for _, dir := range []string{m.Path, filepath.Join(m.Path, "tests")} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if strings.Contains(entry.Name(), ".tftest.") || strings.Contains(entry.Name(), ".tofutest.") {
				text, _ := os.ReadFile(path)
				maps.Copy(found, Mentions(path, text))
			}
		}
	}
	return found
}
