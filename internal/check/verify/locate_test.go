package verify

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/terraform/tfcli"
)

func TestProblemsNameTheInput(t *testing.T) {
	const code = `resource "acme_box" "this" {
  size = local.size
  dynamic "lid" {
    for_each = var.lid[*]
    content {
      colour = var.paint
      label  = lid.value.label
    }
  }
  wrap {
    paper  = var.wrap.paper
    ribbon = var.wrap.ribbon
  }
  tag { text = var.first }
  tag { text = var.second }
}
resource "acme_note" "notes" {
  for_each = var.notes
  text     = each.value.words
  font     = "serif"
}
locals { size = upper(var.measure) }
`
	dir := t.TempDir()
	file := filepath.Join(dir, "main.tf")
	require.NoError(t, os.WriteFile(file, []byte(code), 0o600))
	for name, test := range map[string]struct {
		line           int
		message, input string
	}{
		"through a local":                  {2, "too large", "measure"},
		"computed inside a dynamic block":  {1, "expected lid.0.colour to be red", "paint"},
		"passed on inside a dynamic block": {1, "expected lid.0.label to be short", "lid.label"},
		"at a neighbour's place":           {11, "expected wrap.0.ribbon to be red", "wrap.ribbon"},
		"in conflict with a nested one":    {2, "conflicts with wrap.0.ribbon", "measure"},
		"in a block that is written twice": {15, "expected tag.1.text to be short", "second"},
		"in a member with for_each":        {19, "too long", "notes.words"},
		"a constant, by its argument":      {20, "no such font", "font"},
	} {
		problems := problemsOf(
			&subject{result: &Result{Example: Example{Dir: dir}}},
			[]tfcli.Diagnostic{{File: file, Line: test.line, Summary: test.message}},
		)
		assert.Equal(t, test.input, problems[0].Input, name)
	}
}
