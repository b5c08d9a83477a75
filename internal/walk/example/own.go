package example

import (
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// writtenCall is a call of the module in one of a blueprint's own examples.
type writtenCall struct {
	example, label string
	arguments      arguments
}

// writtenCalls lists them with the basic example's first. What they read of other blocks is made up.
func writtenCalls(m *model.Module, maker maker) (calls []writtenCall) {
	written := m.WrittenExamples()
	for _, name := range m.ExampleNames() {
		if !slices.Contains(written, name) {
			continue
		}
		blocks := WrittenBlocks(m, name)
		reader := newReader(blocks)
		for _, block := range blocks {
			source := block.Body.Attributes["source"]
			if block.Type == "module" && len(block.Labels) == 1 && source != nil &&
				path.Clean(tfexpr.String(source.Expr)) == "../.." {
				calls = append(calls, writtenCall{name, block.Labels[0], readArguments(m, maker, reader, block)})
			}
		}
	}
	return calls
}

// WrittenBlocks lists the blocks of one of a blueprint's own examples. It passes over a file that does not parse.
func WrittenBlocks(m *model.Module, name string) (blocks hclsyntax.Blocks) {
	for _, file := range slices.Sorted(maps.Keys(m.Blueprint.Files)) {
		if path.Dir(file) != "examples/"+name || !load.IsConfig(path.Base(file)) {
			continue
		}
		if parsed, _ := load.Parse(file, m.Blueprint.Files[file]); parsed != nil && !parsed.IsJSON() {
			blocks = append(blocks, parsed.Syntax.Blocks...)
		}
	}
	return blocks
}

func readArguments(m *model.Module, maker maker, reader *reader, call *hclsyntax.Block) arguments {
	// The call says which optional inputs are set.
	maker.wanted, maker.suggested = nil, nil
	read := arguments{}
	for _, variable := range m.Variables {
		attribute := call.Body.Attributes[variable.Name]
		if attribute == nil {
			continue
		}
		value := (&fitter{}).value(variable.Field, reader.value(attribute.Expr))
		if !isNull(value) {
			value = maker.value(variable.Field, value, cty.NilVal)
		}
		if value != cty.NilVal {
			give(read, variable, value)
		}
	}
	return read
}
