package upkeep

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfmodgen/internal/terraform/calls"
	"tfmodgen/test/rig"
)

// TestDataReadsAsInTerraform compares the values that lint checks with those of terraform console.
func TestDataReadsAsInTerraform(t *testing.T) {
	files := map[string]string{"m/v.tf": `variable "in" { type = object({}) }`, "d/a.yml": "", "d/e/b.yaml": "", "d/.c.yml": ""}
	var exprs []string
	for function, documents := range map[string][]string{
		"yamldecode": {
			"a: &a {b: 1, c: [x, 2.5]}\nd: *a\ne: &e text\nf: *e",
			"a: &a {b: 1, c: 1}\nd: {<<: *a, b: 2}\ne: {b: 2, <<: *a}",
			"a: &a {b: 1}\nc: &c {b: 2, d: 2}\ne:\n  <<: *a\n  <<: *c\nf: {'<<': *a}",
			"a: &a {b: 1}\nc: *a\nd: &a {b: 2}\ne: {<<: {<<: *a}}",
			"\uFEFFa: 1\r\nb:\r\n  - c: |\r\n      one\r\n      two\r\n",
			"---\na: 1\na: 2\n...\n",
			"on: yes\nn: Off\n'y': 'no'\n1: ~\n2.50: null\nb:\nc: !!str true\nd: 1.2.3\ne: 10.0.0.0/8\nf: -3",
			"a: 1\n---\nb: 2", "", "# a comment", "a: &a [*a]", "a: *b", "a: {<<: 1}", "a: {<<: [{b: 1}]}", "[a]: 1", "a:\n\tb: 1",
		},
		"jsondecode": {"{\"a\": \"${b}\", \"//\": [1, null, true],\r\n\"c\": {}}", `{"a": 1, "a": 2}`, "\uFEFF{}", `{"a": 1,}`},
	} {
		for _, document := range documents {
			name := fmt.Sprint("data", len(exprs))
			files[name], exprs = document, append(exprs, fmt.Sprintf("%s(file(%q))", function, name))
		}
	}
	for _, args := range []string{`".", "d/*.yml"`, `"d", "**/*.{yml,yaml}"`, `"m", "../d/?.yml"`, `path.module, "./d/**"`} {
		exprs = append(exprs, "{ for name in fileset("+args+") : name => 1 }")
	}

	dir := t.TempDir()
	rig.Write(t, dir, files)
	console := rig.Command(dir, rig.Env(t), rig.Tool(t, rig.Terraform), "console")
	console.Stdin = strings.NewReader(`base64encode(jsonencode([try(` + strings.Join(exprs, `, "refused"), try(`) + `, "refused")]))`)
	var encoded []byte
	var want []json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(rig.Run(t, console).OK(t).Stdout), &encoded))
	require.NoError(t, json.Unmarshal(encoded, &want))

	var text string
	for i, expr := range exprs {
		text += fmt.Sprintf("module \"m%d\" {\n source = \"./m\"\n in = %s\n}\n", i, expr)
	}
	rig.Write(t, dir, map[string]string{"main.tf": text})
	found, err := calls.Scan(t.Context(), []string{dir}, calls.Options{})
	require.NoError(t, err)
	require.Len(t, found.Calls, len(want))
	for i, call := range found.Calls {
		got := []byte(`"refused"`)
		if call.Unchecked == nil {
			value := call.Inputs.ToCty().GetAttr("in")
			got, err = ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
			assert.NoError(t, err, exprs[i])
		}
		assert.JSONEq(t, string(want[i]), string(got), "%s of %q", exprs[i], files[fmt.Sprint("data", i)])
	}
}
