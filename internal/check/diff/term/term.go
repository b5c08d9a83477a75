// Package term puts Terraform expressions into a normal form, so that two versions of a module can be compared
// whatever their locals, loop variables and layout.
//
// A term is an expression whose only free names are inputs and resources. Every repetition (count, for_each, a dynamic
// block, a for expression, a splat) has rounds: a term that says how often it runs. An object that may be null is a
// repetition of at most one round.
//
// Terms that are the same stand for the same value. Terms that differ may still do so.
package term

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// Op is the kind of a term.
type Op uint8

const (
	// Primitive is a string, a number, a bool or null.
	Primitive Op = iota
	// Failure is an expression that cannot be evaluated, as try and can see it.
	Failure
	// Symbol is a value that is known by its Name alone, such as terraform.workspace.
	Symbol
	// Input is the value of a Field that holds no typed objects.
	Input
	// Instances is the rounds over the objects in a Field, or else over the instances of the resource called Name.
	Instances
	// Resource is an instance of the resource, data source or remote module whose address is Name.
	Resource
	// Attribute is Args[0].Name.
	Attribute
	// Index is Args[0][Args[1]].
	Index
	// Call is a function or an operator.
	Call
	// Tuple is a list of its Args.
	Tuple
	// Object has an attribute in Keys for each of its Args.
	Object
	// Loop is a list of Args[1] for each of the rounds Args[0]. With a key in Args[2] it is a map.
	Loop
	// Rounds is the rounds over the collection Args[0].
	Rounds
	// Element is the current element of the collection Args[0].
	Element
	// Key is the current key of the collection Args[0].
	Key
	// Position counts the rounds Args[0] from 0.
	Position
	// Blocks is the nested blocks of one name. Each of its Args is a list of them.
	Blocks
)

// Term is one value. A Table makes each term once, so == tells whether two are written alike.
type Term struct {
	Op    Op
	Name  string
	Field *model.Field
	// Single marks Instances of which there is at most one.
	Single bool
	Keys   []string // sorted
	Args   []*Term

	value cty.Value // cty.NilVal unless the term is a constant
	id    uint32
}

// Value gives the value of a constant term.
func (t *Term) Value() (cty.Value, bool) { return t.value, t.value != cty.NilVal }

// IsNull reports whether the term is the constant null.
func (t *Term) IsNull() bool { return t.Op == Primitive && t.value.IsNull() }

// IsCall reports whether the term calls that function.
func (t *Term) IsCall(name string) bool { return t.Op == Call && t.Name == name }

// Attribute gives an Object's attribute, or nil.
func (t *Term) Attribute(name string) *Term {
	if i, found := slices.BinarySearch(t.Keys, name); found {
		return t.Args[i]
	}
	return nil
}

// Optional gives the Loop of at most one round behind a value that may be null, or nil.
func (t *Term) Optional() *Term {
	if t.IsCall("one") && len(t.Args) == 1 && t.Args[0].isList() {
		return t.Args[0]
	}
	return nil
}

func (t *Term) isList() bool { return t.Op == Loop && len(t.Args) == 2 }

// Visit calls visit once for the term and for each term inside it.
func (t *Term) Visit(visit func(*Term)) {
	seen := map[*Term]bool{}
	var enter func(*Term)
	enter = func(t *Term) {
		if seen[t] || t.value != cty.NilVal {
			return
		}
		seen[t] = true
		visit(t)
		for _, arg := range t.Args {
			enter(arg)
		}
	}
	enter(t)
}

// Fields lists the inputs that the term reads.
func (t *Term) Fields() (fields []*model.Field) {
	t.Visit(func(inner *Term) {
		if inner.Field != nil {
			fields = append(fields, inner.Field)
		}
	})
	return fields
}

// Table makes terms. It is not safe for concurrent use.
type Table struct {
	terms map[identity]*Term
	same  map[[2]*Term]bool
	// Null is that constant. Never and Once are the rounds of what runs so often.
	Null, Never, Once *Term
}

type identity struct {
	op         Op
	single     bool
	name, args string
	field      *model.Field
}

// NewTable gives an empty table.
func NewTable() *Table {
	b := &Table{terms: map[identity]*Term{}, same: map[[2]*Term]bool{}}
	b.Null = b.Constant(cty.NullVal(cty.DynamicPseudoType))
	b.Never, b.Once = b.Tuple(), b.Tuple(b.Null)
	return b
}

// intern gives the one term that is written as t, with no simplification.
func (b *Table) intern(t Term) *Term {
	var args []byte
	for _, arg := range t.Args {
		args = binary.LittleEndian.AppendUint32(args, arg.id)
	}
	id := identity{t.Op, t.Single, t.Name + strings.Join(t.Keys, "\x00"), string(args), t.Field}
	if b.terms[id] == nil {
		t.id = uint32(len(b.terms))
		b.terms[id] = &t
	}
	return b.terms[id]
}

// Constant gives the term of a value that is wholly known.
func (b *Table) Constant(value cty.Value) *Term {
	switch {
	case value.IsNull():
		return b.intern(Term{Op: Primitive, Name: "null", value: cty.NullVal(cty.DynamicPseudoType)})
	case value.Type().IsPrimitiveType():
		return b.intern(Term{Op: Primitive, Name: tfexpr.Literal(value), value: value})
	case tfexpr.IsMapping(value):
		attributes := map[string]*Term{}
		for name, attribute := range value.AsValueMap() {
			attributes[name] = b.Constant(attribute)
		}
		return b.Object(attributes)
	}
	var elements []*Term
	for _, element := range value.AsValueSlice() {
		elements = append(elements, b.Constant(element))
	}
	if value.Type().IsSetType() && len(elements) > 0 {
		return b.intern(Term{Op: Call, Name: "toset", Args: []*Term{b.Tuple(elements...)}, value: value})
	}
	return b.Tuple(elements...)
}

// values gives the values of terms that are all constant.
func values(terms []*Term) (all []cty.Value, areConstant bool) {
	for _, t := range terms {
		if t.value == cty.NilVal {
			return nil, false
		}
		all = append(all, t.value)
	}
	return all, true
}

// Tuple makes a list of the elements.
func (b *Table) Tuple(elements ...*Term) *Term {
	t := Term{Op: Tuple, Args: elements}
	if all, areConstant := values(elements); areConstant {
		t.value = cty.TupleVal(all)
	}
	return b.intern(t)
}

// Object makes an object of the attributes.
func (b *Table) Object(attributes map[string]*Term) *Term {
	t := Term{Op: Object, Keys: slices.Sorted(maps.Keys(attributes))}
	for _, name := range t.Keys {
		t.Args = append(t.Args, attributes[name])
	}
	if all, areConstant := values(t.Args); areConstant {
		byName := map[string]cty.Value{}
		for i, name := range t.Keys {
			byName[name] = all[i]
		}
		t.value = cty.ObjectVal(byName)
	}
	return b.intern(t)
}

// Leaf makes a term that has no Args.
func (b *Table) Leaf(leaf Term) *Term { return b.intern(leaf) }

func (b *Table) node(op Op, name string, args ...*Term) *Term {
	return b.intern(Term{Op: op, Name: name, Args: args})
}

// Rewriter gives a function that replaces the parts of a term for which replace has an answer, and simplifies the rest.
func (b *Table) Rewriter(replace func(*Term) *Term) func(*Term) *Term {
	done := map[*Term]*Term{}
	var rewrite func(*Term) *Term
	rewrite = func(t *Term) *Term {
		if t.value != cty.NilVal {
			return t
		}
		if done[t] != nil {
			return done[t]
		}
		// A replacement may lead back here, if a module's count reads its own resource.
		done[t] = t
		result := replace(t)
		if result == nil {
			args := make([]*Term, len(t.Args))
			for i, arg := range t.Args {
				args[i] = rewrite(arg)
			}
			result = b.remake(t, args)
		}
		done[t] = result
		return result
	}
	return rewrite
}

func (b *Table) remake(t *Term, args []*Term) *Term {
	if slices.Equal(args, t.Args) {
		return t
	}
	switch t.Op {
	case Attribute:
		return b.Attribute(args[0], t.Name)
	case Index:
		return b.Index(args[0], args[1])
	case Tuple:
		return b.Tuple(args...)
	case Object:
		attributes := map[string]*Term{}
		for i, name := range t.Keys {
			attributes[name] = args[i]
		}
		return b.Object(attributes)
	case Loop:
		return b.Loop(args[0], args[1], args[2:]...)
	case Rounds:
		return b.Rounds(args[0])
	case Element:
		return b.Element(args[0])
	case Key:
		return b.Key(args[0])
	case Position:
		return b.Position(args[0])
	case Blocks:
		return b.Blocks(args...)
	default:
		return b.Call(t.Name, args...)
	}
}

// Same reports whether a provider cannot tell two terms apart: they are alike but for attributes that are null.
func (b *Table) Same(x, y *Term) bool {
	if x == y {
		return true
	}
	if x.Op != y.Op || x.Name != y.Name || x.seesNulls(y) {
		return false
	}
	same, isKnown := b.same[[2]*Term{x, y}]
	if isKnown {
		return same
	}
	switch {
	case x.Op == Object:
		same = !slices.ContainsFunc(slices.Concat(x.Keys, y.Keys), func(name string) bool {
			return !b.Same(b.AttributeOrNull(x, name), b.AttributeOrNull(y, name))
		})
	case x.IsCall("&&"), x.IsCall("||"):
		same = maps.Equal(x.operands(), y.operands())
	default:
		same = len(x.Args) > 0 && slices.EqualFunc(x.Args, y.Args, b.Same)
	}
	b.same[[2]*Term{x, y}] = same
	return same
}

// seesNulls reports whether a function or a loop would notice a null attribute that only one of two terms gives it.
func (t *Term) seesNulls(other *Term) bool {
	handsOn := slices.Contains([]string{"?:", "default", "try", "coalesce", "[*]"}, t.Name)
	if t.Op != Call && t.Op != Rounds || handsOn {
		return false
	}
	for i, arg := range t.Args[:min(len(t.Args), len(other.Args))] {
		// A null in the first argument of merge overrides nothing.
		if arg != other.Args[i] && arg.Op == Object && (t.Name != "merge" || i > 0) {
			return true
		}
	}
	return strings.HasSuffix(t.Name, "encode")
}

// operands collects those of a chain of one operator, whose order does not matter.
func (t *Term) operands() map[*Term]bool {
	found := map[*Term]bool{}
	for pending, seen := []*Term{t}, map[*Term]bool{}; len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !next.IsCall(t.Name) {
			found[next] = true
		} else if !seen[next] {
			seen[next], pending = true, append(pending, next.Args...)
		}
	}
	return found
}
