package calls

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Value is what an expression may evaluate to: one Shape for each possibility. It is empty if evaluation would fail.
type Value []*Shape

// Kind says how much is known of a Shape.
type Kind int

const (
	Unknown Kind = iota
	// Constant is a string, number, bool or null.
	Constant
	// Object is an object or a map.
	Object
	// List is a list, tuple or set.
	List
)

// Shape is one possible value. It is not changed once it is made.
type Shape struct {
	Kind    Kind
	Entries []Entry
	// Open is set if there may be more entries than are listed.
	Open bool

	constant cty.Value
	// key is where a constant string was written, in case it is used as a key.
	key *Key
	// output is set for an unknown value that comes from a module's output.
	output *Read
	// file is set for the unknown text of a file.
	file *fileText
	// encoded is set for the unknown text that jsonencode or yamlencode makes of a value.
	encoded Value
	// unreadable is set if the value, or some of its entries, could not be read. holdsUnreadable is for any depth.
	unreadable      *Unreadable
	holdsUnreadable bool
	// holdsKeys is set if a key is written for the value, at any depth.
	holdsKeys bool
	isSet     bool
	shared    bool
	weight    int
	// positions indexes Entries by name, once one is looked up.
	positions map[string][]int
}

// Entry is an attribute of an Object or an element of a List.
type Entry struct {
	Name string
	// Key is nil in a List, and where the name is not known.
	Key   *Key
	Value Value
	// Maybe is set if the entry is there only in some cases. In a List, positions are then unknown.
	Maybe bool
	// Doubtful is set if the entry may never reach the call, or was written for other uses too.
	// An unknown key of such an entry is reported only if it looks like a typo.
	Doubtful bool
}

// Key is the place where a key is written, and what else its directory does with it.
type Key struct {
	Range hcl.Range
	// Used is set if something takes the key by its name.
	Used bool
	// Shared is set if the object around the key also goes somewhere that is not followed, which may need the key.
	Shared bool
}

var unknown = Value{{Kind: Unknown}}

func constant(value cty.Value, key *Key) Value {
	switch {
	case !value.IsKnown():
		return unknown
	case value.IsNull():
		return Value{{Kind: Constant, constant: cty.NullVal(cty.DynamicPseudoType)}}
	case value.Type() == cty.String:
		return Value{{Kind: Constant, constant: value, key: key, weight: len(value.AsString()) / 64}}
	case value.Type() == cty.Number && !hasFewDigits(value):
		return unknown
	case value.Type().IsPrimitiveType():
		return Value{{Kind: Constant, constant: value}}
	case value.Type().IsListType() || value.Type().IsTupleType():
		var entries []Entry
		for _, element := range value.AsValueSlice() {
			entries = append(entries, Entry{Value: constant(element, key)})
		}
		return collection(List, entries, false)
	}
	return unknown
}

// hasFewDigits is false for a number such as 1e999999999, which would take gigabytes as a key or in a template.
func hasFewDigits(number cty.Value) bool {
	exponent := number.AsBigFloat().MantExp(nil)
	return max(exponent, -exponent) < 1024
}

// record is an object of one attribute that nobody wrote as a key.
func record(name string, value Value) Value {
	return collection(Object, []Entry{{Name: name, Key: &Key{}, Value: value}}, false)
}

func set(entries []Entry) Value {
	value := collection(List, entries, false)
	value[0].isSet = true
	return value
}

func collection(kind Kind, entries []Entry, open bool) Value {
	shape := &Shape{Kind: kind, Entries: entries, Open: open}
	for _, entry := range entries {
		// YAML's aliases can double a value so often that its weight would overflow.
		shape.weight = min(shape.weight+entry.Value.weight(), maxWeight)
		shape.holdsUnreadable = shape.holdsUnreadable || slices.ContainsFunc(entry.Value, func(s *Shape) bool {
			return s.holdsUnreadable
		})
		shape.holdsKeys = shape.holdsKeys || entry.Key != nil && !entry.Doubtful || entry.Value.holdsKeys()
	}
	return Value{shape}
}

func (v Value) holdsKeys() bool {
	return slices.ContainsFunc(v, func(s *Shape) bool { return s.holdsKeys })
}

// weight is the cost of visiting all of the value.
func (v Value) weight() int {
	total := len(v)
	for _, shape := range v {
		total += shape.weight
	}
	return total
}

// IsNull reports whether the value is null in every case.
func (v Value) IsNull() bool {
	return !slices.ContainsFunc(v, func(s *Shape) bool { return !s.isNull() })
}

// IsEmpty reports whether the value is null, [] or {} in every case.
func (v Value) IsEmpty() bool {
	return !slices.ContainsFunc(v, func(s *Shape) bool {
		return !s.isNull() && (s.Kind < Object || s.Open || len(s.Entries) > 0)
	})
}

// Constant gives the value if it is one known string, number or bool.
func (v Value) Constant() (cty.Value, bool) {
	if len(v) != 1 || v[0].Kind != Constant || v[0].isNull() {
		return cty.NilVal, false
	}
	return v[0].constant, true
}

func (v Value) text() (string, bool) {
	if value, ok := v.Constant(); ok && value.Type() == cty.String {
		return value.AsString(), true
	}
	return "", false
}

// texts lists the strings among the possibilities.
func (v Value) texts() (texts []string) {
	for _, shape := range v {
		if text, ok := (Value{shape}).text(); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// name gives a constant as the key that it makes.
func (v Value) name() (string, bool) {
	value, ok := v.Constant()
	if !ok {
		return "", false
	}
	text, _ := convert.Convert(value, cty.String)
	return text.AsString(), true
}

// isKnown reports whether all the possibilities are listed.
func (v Value) isKnown() bool {
	return !slices.ContainsFunc(v, func(s *Shape) bool { return s.Kind == Unknown })
}

// distinct lists each Shape once. Otherwise conditionals that choose between the same values would double them.
func (v Value) distinct() Value {
	if len(v) < 2 {
		return v
	}
	return withoutRepeats(slices.Clone(v))
}

// withoutRepeats keeps the first of equal items, in place.
func withoutRepeats[List ~[]Item, Item comparable](items List) List {
	seen := map[Item]bool{}
	return slices.DeleteFunc(items, func(item Item) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

func (v Value) truth() (truth, known bool) {
	if value, ok := v.Constant(); ok && value.Type() == cty.Bool {
		return value.True(), true
	}
	return false, false
}

func (s *Shape) isNull() bool { return s.Kind == Constant && s.constant.IsNull() }

// Has reports whether an Object lists the name.
func (s *Shape) Has(name string) bool {
	return slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Key != nil && e.Name == name })
}

// IsComplete reports whether there can be no entry beyond those listed, and none whose name is not known.
func (s *Shape) IsComplete() bool {
	return !s.Open && !slices.ContainsFunc(s.Entries, func(e Entry) bool {
		return s.Kind == Object && e.Key == nil || s.Kind == List && e.Maybe
	})
}

// isExact reports whether the entries are all there, and are all that is there.
func (s *Shape) isExact() bool {
	return s.IsComplete() && !slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Maybe })
}

// ToCty gives the value for operators and functions, unknown wherever there is more than one possibility.
func (v Value) ToCty() cty.Value {
	if len(v) != 1 || v[0].Kind == Unknown || !v[0].isExact() {
		return cty.DynamicVal
	}
	switch shape := v[0]; shape.Kind {
	case Object:
		attributes := map[string]cty.Value{}
		for _, entry := range shape.Entries {
			attributes[entry.Name] = entry.Value.ToCty()
		}
		return cty.ObjectVal(attributes)
	case List:
		var elements []cty.Value
		for _, entry := range shape.Entries {
			elements = append(elements, entry.Value.ToCty())
		}
		return cty.TupleVal(elements)
	default:
		return shape.constant
	}
}

// Share records that all of the value goes to something that cannot be seen into.
func (v Value) Share() {
	for _, shape := range v {
		if len(shape.Entries) == 0 || shape.shared {
			continue
		}
		shape.shared = true
		shape.shareKeys()
		for _, entry := range shape.Entries {
			entry.Value.Share()
		}
	}
}

func (s *Shape) shareKeys() {
	for _, entry := range s.Entries {
		if entry.Key != nil {
			entry.Key.Shared = true
		}
	}
}

// IsOrdered reports whether each entry of a List is known to be at the position where it is listed.
func (s *Shape) IsOrdered() bool { return s.isExact() && !s.isSet }
