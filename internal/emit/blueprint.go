package emit

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
)

// blueprintCode returns the blueprint's files with its resources filled in, and with the generated
// blocks after the written ones in the files where a reader looks for them.
func (r renderer) blueprintCode() Files {
	files := Files(maps.Clone(r.Blueprint.Files))
	generated := map[string]func(*body){"variables.tf": r.variables, "outputs.tf": r.outputs}
	if len(r.Locals) > 0 {
		generated["locals.tf"] = r.locals
	}
	hasProviders := false
	for _, written := range r.Blueprint.Code.Files {
		// The file has been parsed once already, so this does not fail.
		file, _ := hclwrite.ParseConfig(withUnixLines(written.Bytes), written.Path, hcl.InitialPos)
		hasProviders = r.fillFile(file, written) || hasProviders
		files[filepath.Base(written.Path)] = file.Bytes()
	}
	if missing := r.missingVersions(hasProviders); missing != nil {
		generated["versions.tf"] = missing
	}
	for name, write := range generated {
		if text := writeHCL(write); len(files[name]) > 0 && len(text) > 0 {
			files[name] = slices.Concat(files[name], []byte("\n"), text)
		} else if len(files[name]) == 0 {
			files[name] = text
		}
	}
	for name, text := range files {
		if load.IsConfig(name) && filepath.Dir(name) == "." && r.ownership == Generated {
			files[name] = append(bytes.TrimSpace(slices.Concat([]byte("# "+model.GeneratedNotice+"\n\n"), text)), '\n')
		}
	}
	return files
}

func withUnixLines(text []byte) []byte {
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	return append(bytes.TrimSpace(text), '\n')
}

// fillFile reports whether the file holds the module's required_providers.
func (r renderer) fillFile(file *hclwrite.File, written *load.File) (hasProviders bool) {
	resources := map[*hclsyntax.Block]*model.Resource{}
	for _, resource := range slices.Concat(r.Resources, r.Blueprint.DataSources, r.Blueprint.Calls) {
		resources[resource.Written.Syntax] = resource
	}
	var fill func(blocks []*hclwrite.Block, syntax []*hclsyntax.Block)
	fill = func(blocks []*hclwrite.Block, syntax []*hclsyntax.Block) {
		for i, block := range blocks {
			switch resource := resources[syntax[i]]; {
			case resource != nil && resource.Called != nil:
				r.fillCall(block, resource)
			case resource != nil:
				fillResource(block, resource)
			case block.Type() == "check":
				fill(block.Body().Blocks(), syntax[i].Body.Blocks)
			case block.Type() == "terraform":
				hasProviders = r.fillVersions(block) || hasProviders
			}
		}
	}
	fill(file.Body().Blocks(), written.Syntax.Blocks)
	return hasProviders
}

func fillResource(block *hclwrite.Block, resource *model.Resource) {
	from := resourceOrigin(resource)
	ordinary, escaped := splitEscaped(resource.Fields)
	b := fillBlock(block, ordinary, from)
	if escape := block.Body().FirstMatchingBlock("_", nil); escape != nil {
		fillBlock(escape, escaped, from)
	} else if len(escaped) > 0 {
		b.block("_").fields(escaped, from)
	}
	if !resource.Lifecycle.IsSet() && len(resource.Preconditions) == 0 {
		return
	}
	var lifecycle *body
	if written := block.Body().FirstMatchingBlock("lifecycle", nil); written != nil {
		lifecycle = writtenBody(written)
		lifecycle.gapWanted = false
	} else {
		lifecycle = b.block("lifecycle")
	}
	lifecycle.lifecycleSettings(resource.Lifecycle)
	for _, precondition := range resource.Preconditions {
		lifecycle.precondition(precondition, from)
	}
}

// fillBlock wraps what is written in its set rules, fills the written blocks, and adds the other fields after them.
func fillBlock(block *hclwrite.Block, fields []*model.Field, from origin) *body {
	var unwritten []*model.Field
	for _, field := range fields {
		written := field.Binding.Written
		if written != nil && written.Further != nil {
			unwritten = append(unwritten, written.Further)
		}
		switch {
		case field.IsExtra:
		case written == nil:
			unwritten = append(unwritten, field)
		case written.Expr != nil && len(field.Binding.Expressions) > 0:
			block.Body().SetAttributeRaw(field.Name, hclwrite.Tokens(parsed(from.field(field).argument(field))))
		case written.Expr == nil:
			contents := contentsOf(block, field.Name)
			if written.Opened {
				inner := from.field(field)
				if written.MayBeUnset {
					inner.expr, inner.untyped = "merge("+inner.expr+", {})", true
				}
				fillBlock(contents[0], field.Fields, inner.element(field, inner.expr, ""))
				contents = contents[1:]
			}
			for i, bodyFields := range written.Bodies {
				fillBlock(contents[i], bodyFields, from)
			}
		}
	}
	b := writtenBody(block)
	b.fields(unwritten, from)
	return b
}

// contentsOf lists the blocks of one name, and for a dynamic one its content.
func contentsOf(block *hclwrite.Block, name string) (contents []*hclwrite.Block) {
	for _, nested := range block.Body().Blocks() {
		if nested.Type() == "dynamic" && slices.Equal(nested.Labels(), []string{name}) {
			contents = append(contents, nested.Body().FirstMatchingBlock("content", nil))
		} else if nested.Type() == name {
			contents = append(contents, nested)
		}
	}
	return contents
}

func (b *body) precondition(precondition model.Precondition, from origin) {
	from.readsResults = true
	condition := from.fill(precondition.Condition, "", false)
	if precondition.UnlessNull != nil {
		condition = from.field(precondition.UnlessNull).expr + " == null ? true : " +
			precondition.Condition.Operand(condition)
	}
	// Terraform refuses a condition that refers to nothing, as one about a written constant does.
	if expr, _ := hclsyntax.ParseExpression([]byte(condition+"\n"), "", hcl.InitialPos); len(expr.Variables()) == 0 {
		condition = `path.module != "" && (` + condition + ")"
	}
	check := b.block("precondition")
	check.setTokens("condition", parsed(condition))
	check.setTokens("error_message", parsed(from.fill(precondition.Message, "", false)))
}
