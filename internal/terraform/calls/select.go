package calls

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Read is a reference to a module call's outputs, or to something inside them.
type Read struct {
	// Call is the name of the module block, or the directory of a Terragrunt dependency.
	Call string
	// Path holds attribute names and keys, and the steps below.
	Path  []string
	Range hcl.Range
}

const (
	// AnyElement is a step to a list's element, or by a key that is not known.
	AnyElement = "[]"
	// EachElement is a loop over the elements.
	EachElement = "[for]"
	// Splat is [*], which steps into a list and leaves anything else as it is.
	Splat = "[*]"
)

func outputsOf(call string) Value { return Value{{Kind: Unknown, output: &Read{Call: call}}} }

// into steps into an unknown value.
func (e *evaluator) into(shape *Shape, step string, place hcl.Range) Value {
	if shape.output == nil || len(shape.output.Path) == maxReadSteps {
		return unread(shape.unreadable)
	}
	read := Read{shape.output.Call, append(slices.Clip(shape.output.Path), step), place}
	e.state.reads = append(e.state.reads, read)
	return Value{{Kind: Unknown, output: &read}}
}

func stepKey(step hcl.Traverser) Value {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return constant(cty.StringVal(step.Name), nil)
	case hcl.TraverseIndex:
		return constant(step.Key, nil)
	}
	return unknown
}

func (e *evaluator) reference(traversal hcl.Traversal, in *scope) Value {
	if value, bound := in.find(traversal.RootName()); bound {
		return e.traverse(value, traversal[1:], traversal.SourceRange())
	}
	if len(traversal) < 2 {
		return e.named(traversal.RootName(), "")
	}
	name, _ := stepKey(traversal[1]).text()
	return e.traverse(e.named(traversal.RootName(), name), traversal[2:], traversal.SourceRange())
}

func (e *evaluator) traverse(value Value, steps hcl.Traversal, place hcl.Range) Value {
	for _, step := range steps {
		value = e.index(value, stepKey(step), false, place)
	}
	return value
}

// index gives value[key]. An unknown key may choose any entry; one that varies in a loop may well choose only some.
func (e *evaluator) index(value, key Value, varies bool, place hcl.Range) Value {
	var result Value
	for _, shape := range value {
		for _, choice := range key {
			if e.state.spend(1); len(result) > maxWeight || e.state.steps > stepsPerDirectory {
				value.Share()
				return tooLarge
			}
			known, isKnown := Value{choice}.Constant()
			switch {
			case shape.Kind == Unknown:
				step, isText := Value{choice}.text()
				if !isText {
					step = AnyElement
				}
				result = append(result, e.into(shape, step, place)...)
			case shape.Kind == Constant:
			case !isKnown && varies:
				result = append(result, e.state.doubted(shape.anyEntry(), hcl.Range{})...)
			case !isKnown:
				result = append(result, shape.anyEntry()...)
			case shape.Kind == Object:
				name, _ := Value{choice}.name()
				result = append(result, e.attribute(shape, name)...)
			default:
				result = append(result, e.element(shape, known)...)
			}
		}
	}
	return result
}

func (s *Shape) anyEntry() Value {
	s.shareKeys()
	// The unknown stands for failure too, and keeps a lone entry from passing for a constant.
	result := slices.Clone(unread(s.unreadable))
	for _, entry := range s.Entries {
		result = append(result, entry.Value...)
	}
	return result
}

func (e *evaluator) attribute(s *Shape, name string) Value {
	var result Value
	certain, replaceable := false, s.Open
	for _, i := range s.candidates(name) {
		switch entry := s.Entries[i]; {
		case entry.Key == nil:
			result = append(result, e.state.doubted(entry.Value, hcl.Range{})...)
			replaceable = true
		case entry.Name == name:
			entry.Key.Used = true
			result = append(result, entry.Value...)
			certain = certain || !entry.Maybe
		}
	}
	e.state.spend(len(result))
	if replaceable || !certain && len(result) > 0 {
		result = append(result, unread(s.unreadable)...)
	}
	return result
}

// candidates lists the positions of the entries that have this name or none. A loop over a large map looks up each key.
func (s *Shape) candidates(name string) []int {
	if s.positions == nil {
		s.positions = map[string][]int{}
		for i, entry := range s.Entries {
			s.positions[entry.Name] = append(s.positions[entry.Name], i)
		}
	}
	if name == "" {
		return s.positions[""]
	}
	return slices.Concat(s.positions[name], s.positions[""])
}

func (e *evaluator) element(s *Shape, index cty.Value) Value {
	position, ok := wholeNumber(index)
	switch {
	case !ok || !s.IsOrdered():
		if len(s.Entries) > 1 {
			return e.state.doubted(s.anyEntry(), hcl.Range{})
		}
		return s.anyEntry()
	case position >= len(s.Entries):
		return nil
	}
	return s.Entries[position].Value
}

// wholeNumber reads an index or a count.
func wholeNumber(value cty.Value) (int, bool) {
	number, err := convert.Convert(value, cty.Number)
	if err != nil {
		return 0, false
	}
	n, _ := number.AsBigFloat().Int64()
	return int(n), n >= 0 && n <= maxWeight
}
