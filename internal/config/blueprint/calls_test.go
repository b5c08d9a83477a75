package blueprint

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
)

func TestCallsBetweenBlueprints(t *testing.T) {
	for _, c := range []struct {
		name       string
		blueprints int
		// called gives the numbers of the blueprints that one calls. Those past the last are left out.
		called func(i int) []int
		want   string
	}{
		{"a diamond", 4, func(i int) []int { return []int{i + 1, i + 2} }, ""},
		{"a cycle", 4, func(i int) []int { return []int{i%3 + 1} }, "b1 calls b2 calls b3 calls b1"},
		{"a long chain", 100, func(i int) []int { return []int{i + 1} }, "17 calls, nested 17 deep"},
		{"a tree that doubles", 100, func(i int) []int { return []int{i + 1, i + 2} }, "Too many calls"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir, blocks := t.TempDir(), ""
			for i := range c.blueprints {
				blocks += fmt.Sprintf("blueprint \"b%d\" {}\n", i)
				code := ""
				for _, called := range c.called(i) {
					if called < c.blueprints {
						code += fmt.Sprintf("module \"m%d\" { source = \"../b%[1]d\" }\n", called)
					}
				}
				folder := filepath.Join(dir, config.BlueprintsFolder, fmt.Sprint("b", i))
				require.NoError(t, os.MkdirAll(folder, 0o755))
				require.NoError(t, os.WriteFile(filepath.Join(folder, "main.tf"), []byte(code), 0o644))
			}
			parsed, err := config.Parse([]byte(blocks), filepath.Join(dir, config.FileName))
			require.NoError(t, err)
			_, err = ReadAll(parsed.Blueprints, filepath.Join(dir, "modules"))
			if c.want == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.want)
			}
		})
	}
}
