package imports

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfmodgen/internal/terraform/tfcli"
)

// differences names, by dotted paths with no indexes, what a plan would change in an object.
type differences struct {
	clear []string
	// slight holds a null in the place of a zero value, and values that become unknown. Any update has many of those.
	slight    []string
	replacing []string
}

// valueOf takes a part of a plan's JSON.
func valueOf(decoded any) cty.Value {
	text, _ := json.Marshal(decoded) // It was read from JSON.
	var value ctyjson.SimpleJSONValue
	if err := value.UnmarshalJSON(text); err != nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return value.Value
}

func differencesIn(change *tfcli.Change) (d differences) {
	d.compare("", valueOf(change.Before), valueOf(change.After), valueOf(change.AfterUnknown))
	for _, path := range valueOf(append([]any{}, change.ReplacePaths...)).AsValueSlice() {
		var names []string
		for _, step := range path.AsValueSlice() {
			if step.Type() == cty.String {
				names = append(names, step.AsString())
			}
		}
		d.replacing = append(d.replacing, strings.Join(names, "."))
	}
	d.clear = slices.Compact(slices.Sorted(slices.Values(d.clear)))
	d.slight = slices.Compact(slices.Sorted(slices.Values(d.slight)))
	return d
}

func (d *differences) compare(path string, before, after, unknown cty.Value) {
	switch was, now := before.Type(), after.Type(); {
	case before.RawEquals(after):
	case unknown.RawEquals(cty.True) || isZero(before) && isZero(after):
		d.slight = append(d.slight, path)
	case was.IsObjectType() && now.IsObjectType():
		names := slices.AppendSeq(slices.Collect(maps.Keys(was.AttributeTypes())), maps.Keys(now.AttributeTypes()))
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			step := cty.GetAttrPath(name)
			d.compare(strings.TrimPrefix(path+"."+name, "."), partOf(before, step), partOf(after, step), partOf(unknown, step))
		}
	case was.IsTupleType() && now.IsTupleType() && was.Length() == now.Length():
		for i := range was.Length() {
			step := cty.IndexIntPath(i)
			d.compare(path, partOf(before, step), partOf(after, step), partOf(unknown, step))
		}
	default:
		d.clear = append(d.clear, path)
	}
}

// partOf gives null if the value has no such part.
func partOf(value cty.Value, path cty.Path) cty.Value {
	if part, err := path.Apply(value); err == nil {
		return part
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
