package refs

import (
	"cmp"
	"strconv"

	"tfmodgen/internal/tfexpr"
	"tfmodgen/internal/tffiles"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"
)

// A count above this is taken for a mistake or a bound, and the state is asked.
const largestCount = 10_000

// Repetition gives a block's count or for_each argument, or nil.
func Repetition(block *tffiles.Block) *hcl.Attribute {
	return cmp.Or(block.Attributes["count"], block.Attributes["for_each"])
}

// StaticKeys gives every key that a count or for_each can make, as it is written between brackets. A move from an
// instance that does not exist does nothing, so a bound is enough: `var.on ? 1 : 0` needs no state.
func (m *Module) StaticKeys(repetition *hcl.Attribute) (keys []string, found bool) {
	search := keySearch{m, map[string]bool{}}
	if repetition.Name == "for_each" {
		return search.keys(repetition.Expr, false)
	}
	count, found := search.count(repetition.Expr)
	for i := range count {
		keys = append(keys, strconv.Itoa(i))
	}
	return keys, found
}

// keySearch finds bounds on count and for_each in the configuration.
type keySearch struct {
	*Module
	// open holds the addresses that are being followed, against cycles.
	open map[string]bool
}

// through follows a reference to a local's value, or to that meta-argument of a resource or a call.
func through[Result any](s keySearch, expr hcl.Expression, metaArgument string, search func(hcl.Expression) (Result, bool)) (none Result, found bool) {
	address := s.WholeAddress(expr)
	next := s.LocalAt[address]
	if block := s.Blocks[address]; block != nil && block.Attributes[metaArgument] != nil && !s.IsPinned(address) {
		next = block.Attributes[metaArgument].Expr
	}
	if next == nil || s.open[address] {
		return none, false
	}
	s.open[address] = true
	defer delete(s.open, address)
	return search(next)
}

// count gives the most that a number can be.
func (s keySearch) count(expr hcl.Expression) (most int, found bool) {
	if number, err := convert.Convert(s.Value(expr), cty.Number); err == nil && number.IsKnown() {
		if gocty.FromCtyValue(number, &most) != nil || most > largestCount {
			return 0, false
		}
		return most, true
	}
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.ConditionalExpr:
		a, foundA := s.count(expr.TrueResult)
		b, foundB := s.count(expr.FalseResult)
		return max(a, b), foundA && foundB
	case *hclsyntax.FunctionCallExpr:
		if expr.Name != "length" || len(expr.Args) != 1 || expr.ExpandFinal {
			return 0, false
		}
		if keys, found := s.keys(expr.Args[0], false); found {
			return len(keys), true
		}
		if s.Blocks[s.WholeAddress(expr.Args[0])] != nil {
			return through(s, expr.Args[0], "count", s.count)
		}
		return 0, false
	}
	return through(s, expr, "", s.count)
}

// keys gives every key that a map or a set of strings can have. Inside toset, a list is as good as a set.
func (s keySearch) keys(expr hcl.Expression, inToSet bool) (keys []string, found bool) {
	if v := s.Value(expr); v.IsKnown() && !v.IsNull() && (tfexpr.IsMapping(v) || v.Type().IsSetType() || inToSet && v.CanIterateElements()) {
		for key, element := range v.Elements() {
			if !tfexpr.IsMapping(v) {
				key = element
			}
			if !key.IsKnown() || key.IsNull() || key.Type() != cty.String {
				return nil, false
			}
			keys = append(keys, tfexpr.Literal(key))
		}
		return keys, true
	}
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.ConditionalExpr:
		a, foundA := s.keys(expr.TrueResult, inToSet)
		b, foundB := s.keys(expr.FalseResult, inToSet)
		return append(a, b...), foundA && foundB
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "toset" && len(expr.Args) == 1 && !expr.ExpandFinal {
			return s.keys(expr.Args[0], true)
		}
	case *hclsyntax.ForExpr:
		if expr.KeyExpr != nil && expr.KeyVar != "" && hcl.ExprAsKeyword(expr.KeyExpr) == expr.KeyVar {
			return s.keys(expr.CollExpr, false)
		}
	}
	return through(s, expr, "for_each", func(next hcl.Expression) ([]string, bool) { return s.keys(next, inToSet) })
}
