package tfexpr

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// longestDocument bounds the work of decoding, which grows with the square of the depth.
const longestDocument = 16 << 10

// DecodeDocument gives the value of a JSON object or array of modest size. It gives cty.NilVal for any other text.
func DecodeDocument(text string) cty.Value {
	start := strings.TrimSpace(text)
	if len(text) > longestDocument || !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") {
		return cty.NilVal
	}
	document, err := stdlib.JSONDecode(cty.StringVal(text))
	if err != nil || !IsFinite(document) {
		return cty.NilVal
	}
	return document
}

// EncodeDocument is jsonencode. Its result is unknown if that would fail.
func EncodeDocument(document cty.Value) cty.Value {
	if IsFinite(document) {
		if text, err := stdlib.JSONEncode(document); err == nil {
			return text
		}
	}
	return cty.DynamicVal
}
