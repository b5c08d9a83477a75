package walk

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// samplesByLastWord gives a string that fits a name's ending.
var samplesByLastWord = map[string]string{
	"arn":        "arn:aws:iam::123456789012:role/example",
	"account_id": "123456789012",
	"cidr":       "10.0.0.0/16",
	"cidr_block": "10.0.0.0/16",
	"ip":         "10.0.0.1",
	"ip_address": "10.0.0.1",
	"uuid":       "00000000-0000-0000-0000-000000000001",
	"tenant_id":  "00000000-0000-0000-0000-000000000001",
	"json":       "{}",
	"policy":     "{}",
	"url":        "https://example.com",
	"uri":        "https://example.com",
	"email":      "user@example.com",
}

// sampleValue makes up a value that fits a type and, where it tells anything, a name.
func sampleValue(name string, ty cty.Type) cty.Value {
	switch {
	case ty == cty.Bool:
		return cty.True
	case ty == cty.Number:
		return cty.NumberIntVal(1)
	case ty == cty.String:
		return cty.StringVal(sampleString(name))
	case ty.IsListType(), ty.IsSetType():
		return cty.TupleVal([]cty.Value{sampleValue(strings.TrimSuffix(name, "s"), ty.ElementType())})
	case ty.IsMapType():
		return cty.ObjectVal(map[string]cty.Value{"example": sampleValue("", ty.ElementType())})
	case ty.IsTupleType():
		var elements []cty.Value
		for _, element := range ty.TupleElementTypes() {
			elements = append(elements, sampleValue(name, element))
		}
		return cty.TupleVal(elements)
	case ty.IsObjectType():
		members := map[string]cty.Value{}
		for name, member := range ty.AttributeTypes() {
			members[name] = sampleValue(name, member)
		}
		return cty.ObjectVal(members)
	default:
		return cty.EmptyObjectVal
	}
}

func sampleString(name string) string {
	for ending, more := name, true; more; _, ending, more = strings.Cut(ending, "_") {
		if sample, known := samplesByLastWord[ending]; known {
			return sample
		}
	}
	return "example"
}

func identityExample(name string, ty cty.Type) cty.Value {
	if ty == cty.NilType || ty == cty.String {
		return cty.StringVal("<" + name + ">")
	}
	return sampleValue(name, ty)
}
