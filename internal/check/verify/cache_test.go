package verify

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhichPassesAreRemembered(t *testing.T) {
	for _, test := range []struct {
		file, text, editDuringRun string
		want                      bool
	}{
		{"main.tf", `output "x" { value = "see the file(s)" }`, "", true},
		{"main.tf", `output "x" { value = 1 }`, `output "x" { value = 2 }`, false},
		{"main.tf", `output "x" { value = "${upper(templatefile ("x", {}))}" }`, "", false},
		{"main.tf.json", `{"output": {"x": {"value": "${filesha256(\"x\")}"}}}`, "", false},
		{"main.tf", `output "x" { value = plantimestamp() }`, "", false},
		{"main.tf", `module "x" { source = "./missing" }`, "", false},
	} {
		cache, example := &Cache{dir: t.TempDir()}, Example{Dir: t.TempDir()}
		write := func(text string) {
			require.NoError(t, os.WriteFile(filepath.Join(example.Dir, test.file), []byte(text), 0o600))
		}
		write(test.text)
		s := inspect(&Result{Example: example}, cache)
		if test.editDuringRun != "" {
			write(test.editDuringRun)
		}
		cache.rememberPass(s, "tools")
		write(test.text)
		again := inspect(&Result{Example: example}, cache)
		_, hasPassed := cache.recallPass(again, "tools")
		assert.Equal(t, test.want, hasPassed, test.text)
		_, hasPassed = cache.recallPass(again, "other tools")
		assert.False(t, hasPassed)
	}
}

func TestADamagedSummaryIsMadeAgain(t *testing.T) {
	cache, dir := &Cache{dir: t.TempDir()}, t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`resource "aws_vpc" "x" {}`), 0o600))
	for _, damage := range []string{"", "null", "{}", `{"providers": {"hashi`} {
		cache.write(filepath.Join("folders", hashFolder(dir)+".json"), []byte(damage))
		summary, _ := cache.summarise(dir)
		assert.Contains(t, summary.Providers, "hashicorp/aws", damage)
	}
}
