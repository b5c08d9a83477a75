package unify

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/tfexpr"
)

// mergePart is an argument of merge. If all its keys are known, isListed is set and entries holds them.
type mergePart struct {
	expr     hcl.Expression
	isListed bool
	entries  []mergeEntry
}

type mergeEntry struct {
	key   string
	value hcl.Expression
	// place is that of the whole item, if the argument is written as an object.
	place hcl.Range
}

// A local can hold a merge of itself.
const mostLevels = 8

// mergeParts takes apart an object, or a merge with the merges inside it.
func (m Matcher) mergeParts(expr hcl.Expression) (parts []mergePart, ok bool) {
	return m.mergePartsAt(expr, 0)
}

func (m Matcher) mergePartsAt(expr hcl.Expression, level int) (parts []mergePart, ok bool) {
	switch inner := m.behind(expr).(type) {
	case *hclsyntax.ObjectConsExpr:
		part := mergePart{expr: expr, isListed: true}
		for _, item := range inner.Items {
			key, isStatic := tfexpr.KeyName(item)
			if !isStatic {
				return nil, false
			}
			place := hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
			part.entries = append(part.entries, mergeEntry{key, item.ValueExpr, place})
		}
		return []mergePart{part}, true
	case *hclsyntax.FunctionCallExpr:
		if inner.Name != "merge" || inner.ExpandFinal || level > mostLevels {
			return nil, false
		}
		for _, argument := range inner.Args {
			if some, ok := m.mergePartsAt(argument, level+1); ok {
				parts = append(parts, some...)
			} else if part := m.constantPart(argument); !part.isListed || len(part.entries) > 0 {
				parts = append(parts, part)
			}
		}
		// Of nulls alone, merge makes null or an empty object, by their types.
		return parts, len(parts) > 0
	}
	return nil, false
}

func (m Matcher) constantPart(expr hcl.Expression) mergePart {
	value := m.Directory.Value(expr)
	part := mergePart{expr: expr, isListed: value.IsWhollyKnown() && (value.IsNull() || tfexpr.IsMapping(value))}
	if part.isListed && !value.IsNull() {
		values := value.AsValueMap()
		for _, key := range slices.Sorted(maps.Keys(values)) {
			part.entries = append(part.entries, mergeEntry{key: key, value: &hclsyntax.LiteralValueExpr{Val: values[key]}})
		}
	}
	return part
}

// guessMerge matches the entries that both sides list, and gives the unknown argument what is left of the target.
func (m Matcher) guessMerge(pattern []mergePart, target hcl.Expression) (guesses []Guess) {
	given, isMerge := m.mergeParts(target)
	if !isMerge {
		given = []mergePart{m.constantPart(target)}
	}
	last := map[string]hcl.Expression{}
	for _, part := range given {
		for _, entry := range part.entries {
			last[entry.key] = entry.value
		}
	}
	var unknowns []string
	isAdded := map[string]bool{}
	for _, part := range pattern {
		if name := unknownIn(part.expr); name != "" {
			unknowns = append(unknowns, name)
		}
		for _, entry := range part.entries {
			if value := last[entry.key]; value != nil {
				guesses = append(guesses, m.Guess(entry.value, value)...)
				// An entry before the unknown is a default, which the caller may replace.
				isAdded[entry.key] = unknowns != nil || len(Unknowns(entry.value)) > 0 || m.Same(entry.value, value)
			}
		}
	}
	if len(unknowns) != 1 {
		return guesses
	}
	// A local stays in use, even if the module adds some of its entries again.
	if _, isNamed := tfexpr.Unwrap(target).(*hclsyntax.ScopeTraversalExpr); isNamed {
		return append(guesses, Guess{unknowns[0], copied(target)})
	}
	var rest []Snippet
	for _, part := range given {
		if left := m.leftOf(part, pattern, isAdded); left != nil {
			rest = append(rest, left)
		}
	}
	if len(rest) > 1 {
		return append(guesses, Guess{unknowns[0], Join("merge(", rest, ", ", ")")})
	}
	return append(guesses, Guess{unknowns[0], slices.Concat(rest...)})
}

// leftOf gives the entries of one argument of the target that the pattern does not add itself, or nil.
func (m Matcher) leftOf(part mergePart, pattern []mergePart, isAdded map[string]bool) Snippet {
	var kept []Snippet
	for _, entry := range part.entries {
		if !isAdded[entry.key] {
			kept = append(kept, Snippet{{Place: entry.place, Expr: entry.value}})
		}
	}
	_, isWritten := tfexpr.Unwrap(part.expr).(*hclsyntax.ObjectConsExpr)
	switch place := part.expr.Range(); {
	case part.isListed && kept == nil,
		!part.isListed && slices.ContainsFunc(pattern, func(own mergePart) bool { return m.Same(own.expr, part.expr) }):
		return nil
	case !isWritten || len(kept) == len(part.entries):
		return copied(part.expr)
	case place.Start.Line == place.End.Line:
		return Join("{ ", kept, ", ", " }")
	}
	return Join("{\n", kept, "\n", "\n}")
}
