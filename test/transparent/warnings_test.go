package transparent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"tfmodgen/test/dump"
)

// deprecatedValue is what Terraform 1.15 says of an output that holds a deprecated field, set or not.
const deprecatedValue = "Deprecated value used"

// readDiagnostics picks the diagnostics out of a command's -json lines.
func readDiagnostics(t *testing.T, lines string) []tfjson.Diagnostic {
	t.Helper()
	var diagnostics []tfjson.Diagnostic
	for line := range strings.Lines(lines) {
		if strings.HasPrefix(line, "{") && strings.Contains(line, `"type":"diagnostic"`) {
			diagnostics = append(diagnostics, decodeJSON[struct{ Diagnostic tfjson.Diagnostic }](t, line).Diagnostic)
		}
	}
	return diagnostics
}

// errorText writes the errors among diagnostics as blame reads them.
func errorText(diagnostics []tfjson.Diagnostic) string {
	var text strings.Builder
	for _, d := range diagnostics {
		if d.Severity == tfjson.DiagnosticSeverityError {
			fmt.Fprintf(&text, "\nError: %s\n on %s\n%s\n", d.Summary, placeOf(d), d.Detail)
		}
	}
	return text.String()
}

func placeOf(d tfjson.Diagnostic) string {
	if d.Range == nil {
		return "no file"
	}
	return fmt.Sprintf("%s line %d", d.Range.Filename, d.Range.Start.Line)
}

// warningsOf lists the summaries of the warnings in a type's blocks or module. A sink's are the test's own doing.
func warningsOf(typ dump.Type, diagnostics []tfjson.Diagnostic) facts {
	warnings := facts{}
	for _, d := range diagnostics {
		isInSink := d.Snippet != nil && d.Snippet.Context != nil && strings.Contains(*d.Snippet.Context, sink.Name)
		if d.Severity == tfjson.DiagnosticSeverityWarning && !isInSink && liesIn(" "+placeOf(d), typ) {
			warnings["warning "+d.Summary] = "given"
		}
	}
	return warnings
}

// deprecatedDepths lists how deep the deprecated parts of a block lie: 0 is the block itself, and 1 a member.
func deprecatedDepths(block *tfjson.SchemaBlock, depth int) []int {
	if block.Deprecated {
		return []int{depth}
	}
	var depths []int
	for _, a := range block.Attributes {
		inner := &tfjson.SchemaBlock{Deprecated: a.Deprecated}
		if a.AttributeNestedType != nil {
			inner.Attributes = a.AttributeNestedType.Attributes
		}
		depths = append(depths, deprecatedDepths(inner, depth+1)...)
	}
	for _, b := range block.NestedBlocks {
		depths = append(depths, deprecatedDepths(b.Block, depth+1)...)
	}
	return depths
}

// deepestDeprecated gives the greatest of a block's deprecatedDepths, or 0 if it has none.
func deepestDeprecated(block *tfjson.SchemaBlock) int {
	return slices.Max(append(deprecatedDepths(block, 0), 0))
}

// holdersOfDeprecated names the members of a block that have a deprecated field inside.
func holdersOfDeprecated(block *tfjson.SchemaBlock) (names []string) {
	add := func(name string, inside *tfjson.SchemaBlock) {
		if deepestDeprecated(inside) > 0 {
			names = append(names, name)
		}
	}
	for name, a := range block.Attributes {
		if a.AttributeNestedType != nil {
			add(name, &tfjson.SchemaBlock{Attributes: a.AttributeNestedType.Attributes})
		}
	}
	for name, b := range block.NestedBlocks {
		add(name, b.Block)
	}
	return names
}

// exposeDeprecated writes the rules that keep every nested deprecated field in the outputs.
func exposeDeprecated(types []dump.Type) (rules string) {
	for _, typ := range types {
		if names := holdersOfDeprecated(typ.Block); len(names) > 0 {
			rules += fmt.Sprintf("module %q {\nkind = %q\nexpose = [\"%s\"]\n}\n", typ.Name, typ.Kind, strings.Join(names, `", "`))
		}
	}
	return rules
}

// mayWarn reports whether the library's outputs of a type hold something deprecated: the type
// itself, or a nested field where they keep the provider's whole shape.
func (lib library) mayWarn(typ dump.Type) bool {
	return slices.ContainsFunc(deprecatedDepths(typ.Block, 0), func(depth int) bool { return depth == 0 || depth > 1 && lib.hasWholeShapes })
}

// otherWarnings describes how the warnings for a type differ between its raw blocks and the library's module.
func (lib library) otherWarnings(typ dump.Type, raw, module observation) []string {
	warnings := warningsOf(typ, module.diagnostics)
	if lib.mayWarn(typ) {
		delete(warnings, "warning "+deprecatedValue)
	}
	return differences(warningsOf(typ, raw.diagnostics), warnings)
}
