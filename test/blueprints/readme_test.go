package blueprints_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestReadmesAreShortAndTheirLinksLeadSomewhere(t *testing.T) {
	for _, name := range []string{"app", "kubernetes_tenant"} {
		dir := rig.Path("modules", name)
		readme, reference := readFile(t, dir, "README.md"), readFile(t, dir, "REFERENCE.md")
		assert.LessOrEqual(t, strings.Count(readme, "\n"), 150, name)
		assert.NotContains(t, readme, "](#", name)
		links := regexp.MustCompile(`\]\((?:REFERENCE.md)?#([^)]+)\)`).FindAllStringSubmatch(readme+reference, -1)
		require.NotEmpty(t, links)
		for _, link := range links {
			assert.True(t, strings.Contains(reference, `<a id="`+link[1]+`">`), "%s: %s", name, link[1])
		}
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}
