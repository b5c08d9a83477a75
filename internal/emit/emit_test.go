package emit

import (
	"bytes"
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk"
)

var (
	fencedHCL = regexp.MustCompile("(?s)\n```hcl\n(.*?\n)```\n")
	anchors   = regexp.MustCompile(`<a id="([^"]+)">`)
	links     = regexp.MustCompile(`[^\\]\]\(#([^)]+)\)`)
)

func build(t *testing.T, schemas []*schema.Provider, style config.BlockStyle, globs ...string) []*model.Module {
	t.Helper()
	settings, err := config.Parse([]byte(`module "*" { many = true }`), "test.hcl")
	require.NoError(t, err)
	request := walk.Request{Rules: settings.Modules}
	request.Globs, err = config.ParseGlobs(globs)
	require.NoError(t, err)
	for _, found := range schemas {
		request.Providers = append(request.Providers, &model.Provider{Schema: found, Address: found.Address, Folder: found.Address.Name, SingleBlocks: style})
	}
	library, err := request.Build(t.Context())
	require.NoError(t, err)
	return library.Modules
}

func requireFormatted(t *testing.T, name string, content []byte) *hclsyntax.Body {
	t.Helper()
	file, diags := hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	require.Empty(t, diags)
	require.Equal(t, string(hclwrite.Format(content)), string(content), name)
	return file.Body.(*hclsyntax.Body)
}

func requireWellFormed(t *testing.T, module *model.Module) Files {
	t.Helper()
	files := Module(module, Generated, nil)
	require.Equal(t, files, Module(module, Generated, nil), "output is not repeatable")
	for name, content := range files {
		name = module.Dir() + "/" + name
		require.NotContains(t, string(content), "\r", name)
		if !strings.HasSuffix(name, ".md") {
			requireFormatted(t, name, content)
			continue
		}
		for _, fenced := range fencedHCL.FindAllSubmatch(content, -1) {
			requireFormatted(t, name, fenced[1])
		}
		unlinked := map[string]bool{}
		for _, anchor := range anchors.FindAllSubmatch(content, -1) {
			require.NotContains(t, unlinked, string(anchor[1]), name)
			unlinked[string(anchor[1])] = true
		}
		for _, link := range links.FindAllSubmatch(content, -1) {
			require.Contains(t, unlinked, string(link[1]), name)
			unlinked[string(link[1])] = false
		}
		for anchor, isUnlinked := range unlinked {
			require.False(t, isUnlinked, "%s: nothing links to %s", name, anchor)
		}
	}
	return files
}

func TestFilesAreWellFormed(t *testing.T) {
	for path, globs := range map[string][]string{
		"../../test/testdata/contract.json":      nil,
		"../../schemas/helm-3.1.2.json.gz":       nil,
		"../../schemas/kubernetes-3.1.0.json.gz": {"kubernetes_[h-n]*", "kubernetes_pod_v1"},
	} {
		schemas, err := schema.ReadFile(path)
		require.NoError(t, err)
		for _, style := range []config.BlockStyle{config.ObjectStyle, config.ListStyle} {
			for _, module := range build(t, schemas, style, globs...) {
				requireWellFormed(t, module)
			}
		}
	}
}

func TestRepeatedShapeIsWrittenOnce(t *testing.T) {
	schemas, err := schema.ReadFile("../../schemas/kubernetes-3.1.0.json.gz")
	require.NoError(t, err)
	readme := string(Module(build(t, schemas, config.ObjectStyle, "kubernetes_horizontal_pod_autoscaler")[0], Generated, nil)["README.md"])
	assert.Equal(t, 1, strings.Count(readme, "- `average_utilization`"))
	// Five kinds of metric have a target, and two of those five are alike themselves.
	assert.Equal(t, 4, strings.Count(readme, "(#nested-spec-metric-container_resource-target)"))
}

func TestProviderTextStaysText(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	for _, text := range []string{
		"a | b", "<b>bold</b> <!-- open", "${var.x} $${y} $$${z} %{if} %%{ $", `back\slash \" "quoted" \`,
		"one\ntwo\r\n\r\n# three\n```\nEOT\n", "*a* _b_ ~~c~~ [d](#e) ![f](g) &amp; __h__", "# heading", "- item", "12. item", "> quote", "===",
		"odd ` tick", "``two`` and ```", "tab\tnul\x00 日本語 é \u2028 end",
	} {
		quoted, err := json.Marshal(text)
		require.NoError(t, err)
		docs := `"description":` + string(quoted)
		dump := `{"format_version":"1.0","provider_schemas":{"a":{"resource_schemas":{"a_b":{"block":{` + docs + `,
			"attributes":{"x":{"type":"string","optional":true,` + docs + `}},
			"block_types":{"y":{"nesting_mode":"single","block":{"attributes":{
				"größe":{"type":"number","optional":true,"deprecated":true,"deprecation_message":` + string(quoted) + `},
				"z":{"type":"string","optional":true,"deprecated":true}}}}}}}}}}}`
		schemas, err := schema.Read(strings.NewReader(dump), "test")
		require.NoError(t, err)
		files := requireWellFormed(t, build(t, schemas, config.ObjectStyle)[0])

		description, diags := requireFormatted(t, "variables.tf", files["variables.tf"]).Blocks[0].Body.Attributes["description"].Expr.Value(nil)
		require.Empty(t, diags)
		assert.Equal(t, strings.TrimSpace(text), description.AsString())

		var rendered bytes.Buffer
		require.NoError(t, markdown.Convert(files["README.md"], &rendered))
		literal := strings.ReplaceAll(html.EscapeString(oneLine(text)), "&#34;", "&quot;")
		assert.Contains(t, rendered.String(), "<p>"+literal+"</p>")
		assert.Contains(t, rendered.String(), "<li><code>x</code> (String) "+literal+"</li>")
	}
}

func TestWithheldOutputsAreWellFormedAndListed(t *testing.T) {
	schemas, err := schema.ReadFile("../../test/testdata/deprecated.json")
	require.NoError(t, err)
	settings, err := config.Parse([]byte(`module "*" { outputs = "read_only" }`), "test.hcl")
	require.NoError(t, err)
	module, err := walk.BuildModule(build(t, schemas, config.ObjectStyle)[0].Primary.Target, settings.Modules)
	require.NoError(t, err)
	assert.Contains(t, string(requireWellFormed(t, module)["README.md"]),
		"leave out `index`, `lid.old`, `rule.filter.old`, `rule.grant`, `rule.legacy`, `rule.old`, `slots.old`, `trays.old`, since")
}
