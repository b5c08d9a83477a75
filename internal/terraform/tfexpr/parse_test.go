package tfexpr

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNestingHasALimit(t *testing.T) {
	// Each is what stands before and after the innermost value, once for each level.
	for _, parts := range [][2]string{
		{"[", "]"}, {"(", ")"}, {"{ a = ", " }"}, {"f(1, ", ")"}, {`"${`, `}"`}, {"!", ""}, {"(-\n", ")"},
		{"a ? b : ", ""}, {"f(a) + ", ""}, {"", "[a]"}, {"", "[*]"}, {"[for a in b : ", "]"},
	} {
		for levels, isRefused := range map[int]bool{MaxDepth / 3: false, MaxDepth + 1: true} {
			text := strings.Repeat(parts[0], levels) + "x" + strings.Repeat(parts[1], levels)
			_, diags := ParseConfig([]byte("a = "+text), "main.tf")
			assert.Equal(t, isRefused, diags.HasErrors(), "%q %d times: %v", parts, levels, diags)
			assert.Equal(t, isRefused, slices.ContainsFunc(diags, IsTooDeep), parts)
		}
	}
}

func TestLongTextIsNotDeep(t *testing.T) {
	const many = 2 * MaxDepth
	var arguments strings.Builder
	for i := range many {
		fmt.Fprintf(&arguments, "a%d = -b[%d] # [(\n", i, i)
	}
	for _, text := range []string{
		arguments.String(),
		"a = [" + strings.Repeat("-1, ", many) + "]",
		"a = {\n" + strings.Repeat("\"k\" : -1\n", many) + "}",
		`a = "` + strings.Repeat("[(${b}%{if c}%{endif}", many) + `"`,
	} {
		_, diags := ParseConfig([]byte(text), "main.tf")
		assert.Empty(t, diags, text[:20])
	}
}

func TestJSONNestingHasALimit(t *testing.T) {
	deep := strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)
	for text, want := range map[string]string{
		`{"a": ` + deep + `}`:              "Nested too deep",
		`{"a": "${` + deep + `}"}`:         "Nested too deep",
		`{"type": "` + deep + `"}`:         "Nested too deep",
		`{"a": no, "b": ` + deep + `}`:     "Invalid JSON",
		`{"a": no}`:                        "Invalid JSON keyword",
		"\uFEFF" + `{"a": "` + deep + `"}`: "",
	} {
		summary := ""
		if _, diags := ParseJSON([]byte(text), "main.tf.json"); diags.HasErrors() {
			summary = diags[0].Summary
		}
		assert.Equal(t, want, summary, text[:9])
	}
}
