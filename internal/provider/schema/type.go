package schema

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
)

// Type reads a cty.Type in one pass. cty's own reader scans the text again at every level, which took half of all
// decoding time.
type Type struct{ cty.Type }

var (
	namedTypes = map[string]cty.Type{
		"string": cty.String, "number": cty.Number, "bool": cty.Bool, "dynamic": cty.DynamicPseudoType,
	}
	collectionTypes = map[string]func(cty.Type) cty.Type{"list": cty.List, "set": cty.Set, "map": cty.Map}
)

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Type) UnmarshalJSONFrom(decoder *jsontext.Decoder) (err error) {
	if decoder.PeekKind() == 'n' {
		return decoder.SkipValue()
	}
	t.Type, err = readType(decoder, 0)
	return err
}

func readType(decoder *jsontext.Decoder, depth int) (ty cty.Type, err error) {
	if depth > MaxDepth {
		return cty.NilType, errTooDeep
	}
	token, err := decoder.ReadToken()
	isComposite := err == nil && token.Kind() == '['
	if isComposite {
		token, err = decoder.ReadToken()
	}
	if err != nil {
		return cty.NilType, err
	}
	switch name := token.String(); {
	case !isComposite && namedTypes[name] != cty.NilType:
		return namedTypes[name], nil
	case isComposite && collectionTypes[name] != nil:
		ty, err = readType(decoder, depth+1)
		ty = collectionTypes[name](ty)
	case isComposite && name == "object" && decoder.PeekKind() == '{':
		members := map[string]cty.Type{}
		err = eachMember(decoder, func(name string) (err error) {
			members[name], err = readType(decoder, depth+1)
			return err
		})
		ty = cty.Object(members)
	case isComposite && name == "tuple" && decoder.PeekKind() == '[':
		var elements []cty.Type
		_, _ = decoder.ReadToken() // the bracket that was just seen
		err = eachRemaining(decoder, func() error {
			element, err := readType(decoder, depth+1)
			elements = append(elements, element)
			return err
		})
		ty = cty.Tuple(elements)
	default:
		err = fmt.Errorf("%.40q is not a type", name)
	}
	if err != nil {
		return cty.NilType, err
	}
	// An object may go on to list its optional attributes; in a module all of them are optional anyway.
	return ty, eachRemaining(decoder, decoder.SkipValue)
}

// eachRemaining calls element, which must consume one value, until it has read the end of the current array.
func eachRemaining(decoder *jsontext.Decoder, element func() error) error {
	for decoder.PeekKind() != ']' {
		if err := element(); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}
