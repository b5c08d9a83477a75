//go:build sweep

package adopt_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
)

// public is a configuration that other people wrote.
type public struct {
	name string
	// root is the root module's folder in files, whose keys are paths in the repository.
	root  string
	files map[string]string
	// isExcerpt marks one file from a page of documentation, which may read what it does not declare.
	isExcerpt bool
	// callsRemote is set if Terraform would download a module or read a remote state.
	callsRemote bool
}

var excerptName = regexp.MustCompile(`^example_\d+\.tf$`)

// findPublic lists a folder's root modules, which are the directories that no other calls, and its excerpts.
func findPublic(t *testing.T, folder string) (found []public) {
	dirs, err := load.Dirs(folder)
	require.NoError(t, err)
	called := map[string]bool{}
	for _, dir := range dirs {
		name, _ := filepath.Rel(folder, dir)
		whole := public{name: name, root: name, files: map[string]string{}}
		whole.add(t, folder, dir, called)
		for path, text := range whole.files {
			if filepath.Dir(path) == name && excerptName.MatchString(filepath.Base(path)) {
				found = append(found, public{name: path, root: name, files: map[string]string{path: text}, isExcerpt: true})
				delete(whole.files, path)
			}
		}
		if strings.Contains(whole.code(), "resource ") {
			found = append(found, whole)
		}
	}
	found = slices.DeleteFunc(found, func(p public) bool {
		return called[filepath.Join(folder, p.root)] || !strings.Contains(p.code(), "resource ")
	})
	slices.SortFunc(found, func(a, b public) int { return strings.Compare(a.name, b.name) })
	return found
}

// add takes a directory's files, the scripts and templates below it, and the local modules that it calls.
func (p *public) add(t *testing.T, folder, dir string, called map[string]bool) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.Contains(path, "/.") || load.IsConfig(entry.Name()) && filepath.Dir(path) != dir {
			return err
		}
		text, err := os.ReadFile(path)
		name, _ := filepath.Rel(folder, path)
		p.files[name] = string(text)
		return err
	}))
	module, _ := load.Read(dir)
	p.callsRemote = p.callsRemote || strings.Contains(p.code(), "terraform_remote_state")
	for _, call := range module.Calls {
		if source, _ := call.Literal("source"); !locate.IsLocal(source) {
			p.callsRemote = true
		} else if child := locate.Join(dir, source); fspath.IsDir(child) && fspath.Contains(folder, child) {
			called[child] = true
			p.add(t, folder, child, called)
		}
	}
}

func (p public) code() string {
	var code strings.Builder
	for path, text := range p.files {
		if load.IsConfig(filepath.Base(path)) {
			code.WriteString(text + "\n")
		}
	}
	return code.String()
}

// offline gives the files as they can run on the replay provider: with no backend, provider settings or
// version limits, and with a default for each variable of the root. The resources stay as they are.
func (p public) offline(types []dump.Type, keepProvisioners bool) map[string]string {
	files := map[string]string{}
	for path, text := range p.files {
		files[path] = text
		file, diags := hclwrite.ParseConfig([]byte(text), path, hcl.InitialPos)
		if filepath.Ext(path) != ".tf" || diags.HasErrors() {
			continue
		}
		for _, block := range file.Body().Blocks() {
			switch body := block.Body(); {
			case block.Type() == "terraform":
				file.Body().RemoveBlock(block)
			case block.Type() == "provider":
				for _, inner := range body.Blocks() {
					body.RemoveBlock(inner)
				}
				for name := range body.Attributes() {
					if name != "alias" {
						body.RemoveAttribute(name)
					}
				}
			case block.Type() == "variable" && filepath.Dir(path) == p.root && body.GetAttribute("default") == nil:
				body.AppendNewline()
				body.SetAttributeValue("default", anyValue(body.GetAttribute("type")))
			case block.Type() == "resource" && !keepProvisioners:
				for _, inner := range body.Blocks() {
					if inner.Type() == "provisioner" {
						body.RemoveBlock(inner)
					}
				}
			}
		}
		files[path] = string(file.Bytes())
		if filepath.Dir(path) == p.root {
			// The real providers see the root as a child module, whose working directory is another.
			files[path] = strings.ReplaceAll(files[path], `file("./`, `file("${path.module}/`)
		}
		if parsed, diags := hclsyntax.ParseConfig([]byte(text), path, hcl.InitialPos); p.isExcerpt && !diags.HasErrors() {
			files[filepath.Join(p.root, "stubs.tf")] = stubs(parsed.Body.(*hclsyntax.Body), types)
		}
	}
	return files
}

func anyValue(typ *hclwrite.Attribute) cty.Value {
	keyword := ""
	if typ != nil {
		keyword = string(typ.Expr().BuildTokens(nil)[0].Bytes)
	}
	switch keyword {
	case "list", "set":
		return cty.EmptyTupleVal
	case "map":
		return cty.EmptyObjectVal
	case "bool":
		return cty.True
	}
	return cty.StringVal("1")
}

// stubs declares the variables, resources and data sources that an excerpt reads and leaves out.
func stubs(body *hclsyntax.Body, types []dump.Type) string {
	missing := map[string]string{}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		reference, ok := node.(*hclsyntax.ScopeTraversalExpr)
		if !ok {
			return nil
		}
		names := []string{reference.Traversal.RootName()}
		for _, step := range reference.Traversal[1:] {
			if attribute, ok := step.(hcl.TraverseAttr); ok {
				names = append(names, attribute.Name)
			}
		}
		if names[0] != "data" {
			names = append([]string{"resource"}, names...)
		}
		if len(names) < 3 {
			return nil
		}
		if names[1] == "var" {
			missing["variable "+names[2]] = "variable \"" + names[2] + "\" { default = \"1\" }\n"
		}
		for _, typ := range types {
			if string(typ.Kind) == names[0] && typ.Name == names[1] {
				missing[strings.Join(names[:3], " ")] = randconfig.New(typ, 1, randconfig.Options{Fill: randconfig.Minimal}).Raw(names[2])
			}
		}
		return nil
	})
	for _, block := range body.Blocks {
		delete(missing, strings.Join(append([]string{block.Type}, block.Labels...), " "))
	}
	return strings.Join(slices.Sorted(maps.Values(missing)), "")
}
