package refs

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// A count above this is taken for a mistake, and the state is asked.
const largestCount = 10_000

// Repetition gives a block's count or for_each argument, or nil.
func Repetition(block *load.Block) *hcl.Attribute {
	return cmp.Or(block.Attributes["count"], block.Attributes["for_each"])
}

// bound holds every key that an expression can make, if the files show that.
// A move from an instance that does not exist does nothing, so a bound is enough: `var.on ? 1 : 0` needs no state.
type bound struct {
	keys  []addrs.Key
	found bool
}

func (b bound) union(other bound) bound {
	if !b.found || !other.found {
		return bound{}
	}
	return bound{addrs.SortKeys(slices.Concat(b.keys, other.keys)), true}
}

func indexesBelow(count int) bound {
	b := bound{found: true}
	for i := range count {
		b.keys = append(b.keys, addrs.Index(i))
	}
	return b
}

// reading says how an expression's value makes keys.
type reading uint8

const (
	asCount    reading = iota // a number
	asLength                  // a list, or the instances of a block with count
	asForEach                 // a map, or a set of strings
	asElements                // a list or set of strings, inside toset
)

type boundKey struct {
	address string
	reading
}

func (s *static) boundOf(repetition *hcl.Attribute) bound {
	if repetition.Name == "count" {
		return s.bound(repetition.Expr, asCount)
	}
	return s.bound(repetition.Expr, asForEach)
}

func (s *static) bound(expr hcl.Expression, as reading) bound {
	if value := s.Value(expr); value.IsKnown() && !value.IsNull() {
		return keysOf(value, as)
	}
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.ConditionalExpr:
		return s.boundOfAny(as, expr.TrueResult, expr.FalseResult)
	case *hclsyntax.ForExpr:
		if as == asForEach && expr.KeyExpr != nil && expr.KeyVar != "" && hcl.ExprAsKeyword(expr.KeyExpr) == expr.KeyVar {
			return s.bound(expr.CollExpr, as)
		}
	case *hclsyntax.FunctionCallExpr:
		return s.boundOfCall(expr, as)
	}
	return s.boundOfAddress(s.module.WholeAddress(expr), as)
}

func (s *static) boundOfAny(as reading, exprs ...hclsyntax.Expression) bound {
	all := bound{found: true}
	for _, expr := range exprs {
		all = all.union(s.bound(expr, as))
	}
	return all
}

func (s *static) boundOfCall(call *hclsyntax.FunctionCallExpr, as reading) bound {
	switch {
	case call.ExpandFinal || len(call.Args) == 0:
	case call.Name == "try", call.Name == "merge" && as == asForEach:
		return s.boundOfAny(as, call.Args...)
	case call.Name == "toset" && as >= asForEach:
		return s.bound(call.Args[0], asElements)
	case call.Name == "length" && as == asCount:
		if b := s.bound(call.Args[0], asForEach); b.found {
			return indexesBelow(len(b.keys))
		}
		return s.bound(call.Args[0], asLength)
	}
	return bound{}
}

// boundOfAddress follows a reference to a local's value, or to the count or for_each of a block.
func (s *static) boundOfAddress(address string, as reading) bound {
	key := boundKey{address, as}
	if _, started := s.bounds[key]; started || s.module.IsPinned(address) {
		return s.bounds[key]
	}
	s.bounds[key] = bound{} // which is also the answer in a cycle
	if local := s.module.LocalAt[address]; local != nil {
		s.bounds[key] = s.bound(local, as)
	} else if block := s.module.Blocks[address]; block != nil {
		repetition := block.Attributes[map[reading]string{asLength: "count", asForEach: "for_each"}[as]]
		if repetition != nil {
			s.bounds[key] = s.boundOf(repetition)
		}
	}
	return s.bounds[key]
}

func keysOf(value cty.Value, as reading) bound {
	isMapping := tfexpr.IsMapping(value)
	switch {
	case as == asCount:
		var count int
		number, err := convert.Convert(value, cty.Number)
		if err != nil || gocty.FromCtyValue(number, &count) != nil || count > largestCount {
			return bound{}
		}
		return indexesBelow(count)
	case !value.CanIterateElements(), as == asElements && isMapping,
		as == asForEach && !isMapping && !value.Type().IsSetType() && value.LengthInt() > 0:
		return bound{}
	case as == asLength:
		return indexesBelow(value.LengthInt())
	}
	b := bound{found: true}
	for key, element := range value.Elements() {
		if !isMapping {
			key = element
		}
		if !key.IsKnown() || key.IsNull() || key.Type() != cty.String {
			return bound{}
		}
		b.keys = append(b.keys, addrs.KeyOf(key))
	}
	return b
}
