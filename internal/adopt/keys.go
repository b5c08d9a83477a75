package adopt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"
)

// A count above this is taken for a mistake or a bound, and the state is asked.
const largestCount = 10_000

// findKeys lists the instances to move. A move from an instance that does not exist does nothing, so
// it is enough to know every key that the resource can have: `var.on ? 1 : 0` needs no state.
func (p *planner) findKeys(c *candidate) *Refusal {
	repetition := cmp.Or(c.Attributes["count"], c.Attributes["for_each"])
	if repetition == nil {
		return nil
	}
	isCount := repetition.Name == "count"
	var isKnown bool
	search := keySearch{p.Directory, map[string]bool{}}
	if isCount {
		var count int
		count, isKnown = search.count(repetition.Expr)
		for i := range count {
			c.keys = append(c.keys, strconv.Itoa(i))
		}
	} else {
		c.keys, isKnown = search.keys(repetition.Expr, false)
	}
	if !isKnown {
		states, err := p.States()
		if err != nil {
			return refuse(UnknownKeys, repetition.Range, "its %s is not static, and the state cannot be read; give it with --state", repetition.Name)
		}
		if c.keys, c.keysFromState = p.keysInStates(c.Address(), states); !c.keysFromState {
			return refuse(UnknownKeys, repetition.Range, "its %s is not static, and the state holds nothing of this directory; give the state that does with --state", repetition.Name)
		}
		if isCount && slices.Contains(c.keys, "") {
			return refuse(UnknownKeys, repetition.Range, "the state has it without an index; apply first")
		}
	}
	c.keys = slices.DeleteFunc(c.keys, func(key string) bool {
		// Two moves cannot start at one address, and the user's has a destination of its own.
		isMoved := slices.ContainsFunc(p.moved, func(m movedBlock) bool { return m.from == endpoint{c.Address(), key} })
		return isMoved || key == "" || strings.HasPrefix(key, `"`) == isCount
	})
	slices.SortFunc(c.keys, func(a, b string) int {
		if isCount {
			return cmp.Or(len(a)-len(b), strings.Compare(a, b))
		}
		return strings.Compare(a, b)
	})
	c.keys = slices.Compact(c.keys)
	return nil
}

// keySearch finds bounds on count and for_each in the configuration.
type keySearch struct {
	*Directory
	// open holds the addresses that are being followed, against cycles.
	open map[string]bool
}

// through follows a reference to a local's value, or to that meta-argument of a resource or a call.
func through[Result any](s keySearch, expr hcl.Expression, metaArgument string, search func(hcl.Expression) (Result, bool)) (none Result, found bool) {
	address := s.wholeAddress(expr)
	next := s.locals[address]
	if block := s.blocks[address]; block != nil && block.Attributes[metaArgument] != nil && !s.isPinned(address) {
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
	if number, err := convert.Convert(s.static.value(expr), cty.Number); err == nil && number.IsKnown() {
		if gocty.FromCtyValue(number, &most) != nil || most > largestCount {
			return 0, false
		}
		return most, true
	}
	switch expr := unwrap(expr).(type) {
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
		if s.blocks[s.wholeAddress(expr.Args[0])] != nil {
			return through(s, expr.Args[0], "count", s.count)
		}
		return 0, false
	}
	return through(s, expr, "", s.count)
}

// keys gives every key that a map or a set of strings can have. Inside toset, a list is as good as a set.
func (s keySearch) keys(expr hcl.Expression, inToSet bool) (keys []string, found bool) {
	if v := s.static.value(expr); v.IsKnown() && !v.IsNull() && (isMapping(v) || v.Type().IsSetType() || inToSet && v.CanIterateElements()) {
		for key, element := range v.Elements() {
			if !isMapping(v) {
				key = element
			}
			if !key.IsKnown() || key.IsNull() || key.Type() != cty.String {
				return nil, false
			}
			keys = append(keys, tfexpr.Literal(key))
		}
		return keys, true
	}
	switch expr := unwrap(expr).(type) {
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
