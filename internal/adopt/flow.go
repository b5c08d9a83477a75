package adopt

import (
	"slices"
	"strings"

	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// wrapping lists the collections around a resource's object in some value, outermost first.
// A layer is inList, inMap, or inMember followed by the one key under which the object is.
type wrapping []string

const (
	inList   = "["
	inMap    = "{"
	inMember = "."
	// Beyond this, the object is given up as used whole. That also ends the search among locals that form a cycle.
	deepestWrapping = 8
)

func (w wrapping) inside(layer string) wrapping { return append(wrapping{layer}, w...) }

// flow is what the configuration does with the object that one reference stands for. It follows the
// value through indexes, splats, for expressions, functions, locals, each.value and iterators.
type flow struct {
	*Directory
	// reads holds each field that is read, followed by the steps that are taken inside it.
	reads []hcl.Traversal
	// whole is a place where the object is used as a value, or goes out of sight.
	whole *hcl.Range
	// spread is a call of a function whose whole result is sensitive if anything in an argument is.
	spread *hcl.Range
	seen   map[string]bool
}

func (d *Directory) flowOf(u *use, around wrapping) *flow {
	f := &flow{Directory: d}
	f.followUse(u, u.steps, around)
	return f
}

func (f *flow) usedWhole(place hcl.Range) {
	if f.whole == nil {
		f.whole = &place
	}
}

func (f *flow) followUse(u *use, skip int, around wrapping) {
	f.traverse(u.expr.Traversal[skip:], u.expr, u.site, around)
}

// traverse takes steps into a value, and goes on with expr, which is their result.
func (f *flow) traverse(steps hcl.Traversal, expr hclsyntax.Expression, at *site, around wrapping) {
	for i, step := range steps {
		name, isName := tfexpr.StepName(step)
		switch {
		case len(around) == 0 && isName:
			f.reads = append(f.reads, steps[i:])
			return
		case len(around) == 0:
			f.usedWhole(step.SourceRange())
			return
		case isName && strings.HasPrefix(around[0], inMember) && around[0] != inMember+name:
			return
		}
		around = around[1:]
	}
	f.follow(expr, at, around)
}

// follow goes from an expression that holds the object to whatever uses that expression.
func (f *flow) follow(expr hclsyntax.Expression, at *site, around wrapping) {
	if len(around) > deepestWrapping {
		f.usedWhole(expr.Range())
		return
	}
	switch parent := f.parents[expr].(type) {
	case nil:
		f.followArgument(expr, at, around)
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		f.follow(parent, at, around)
	case *hclsyntax.RelativeTraversalExpr:
		f.traverse(parent.Traversal, parent, at, around)
	case *hclsyntax.TupleConsExpr:
		f.follow(parent, at, around.inside(inList))
	case *hclsyntax.ObjectConsExpr:
		f.follow(parent, at, around.inside(memberLayer(parent, expr)))
	case *hclsyntax.IndexExpr:
		if parent.Collection != expr || len(around) == 0 {
			f.usedWhole(expr.Range())
			return
		}
		f.follow(parent, at, around[1:])
	case *hclsyntax.SplatExpr:
		switch {
		case parent.Each == expr:
			f.follow(parent, at, around.inside(inList))
		case len(around) > 0 && around[0] == inList:
			f.follow(parent.Item, at, around[1:])
		default:
			f.follow(parent.Item, at, around)
		}
	case *hclsyntax.ConditionalExpr:
		// The two results must have one type, which is sure only if the other is empty.
		if parent.TrueResult == expr && isNothing(parent.FalseResult) || parent.FalseResult == expr && isNothing(parent.TrueResult) {
			f.follow(parent, at, around)
			return
		}
		f.usedWhole(expr.Range())
	case *hclsyntax.ForExpr:
		f.followFor(parent, expr, at, around)
	case *hclsyntax.FunctionCallExpr:
		f.followCall(parent, expr, at, around)
	default:
		f.usedWhole(expr.Range())
	}
}

func memberLayer(object *hclsyntax.ObjectConsExpr, value hclsyntax.Expression) string {
	for _, item := range object.Items {
		if item.ValueExpr == value {
			if name, ok := keyName(item); ok {
				return inMember + name
			}
		}
	}
	return inMap
}

func keyName(item hclsyntax.ObjectConsItem) (string, bool) {
	key, diags := item.KeyExpr.Value(nil)
	if diags.HasErrors() || key.Type() != cty.String || key.IsNull() {
		return "", false
	}
	return key.AsString(), true
}

func isNull(expr hcl.Expression) bool {
	literal, ok := unwrap(expr).(*hclsyntax.LiteralValueExpr)
	return ok && literal.Val.IsNull()
}

func isNothing(expr hcl.Expression) bool {
	switch expr := unwrap(expr).(type) {
	case *hclsyntax.TupleConsExpr:
		return len(expr.Exprs) == 0
	case *hclsyntax.ObjectConsExpr:
		return len(expr.Items) == 0
	}
	return isNull(expr)
}

func (f *flow) followFor(loop *hclsyntax.ForExpr, expr hclsyntax.Expression, at *site, around wrapping) {
	switch {
	case loop.CollExpr == expr && len(around) > 0:
		for _, u := range f.bound[loop] {
			f.followUse(u, 1, around[1:])
		}
	case loop.ValExpr != expr:
		f.usedWhole(expr.Range())
	case loop.KeyExpr == nil:
		f.follow(loop, at, around.inside(inList))
	case loop.Group:
		f.follow(loop, at, around.inside(inList).inside(inMap))
	default:
		f.follow(loop, at, around.inside(inMap))
	}
}

func (f *flow) followCall(call *hclsyntax.FunctionCallExpr, expr hclsyntax.Expression, at *site, around wrapping) {
	position := slices.Index(call.Args, expr)
	if call.ExpandFinal && position == len(call.Args)-1 && len(around) > 0 {
		around = around[1:]
	}
	if slices.Contains([]string{"one", "slice", "reverse", "coalescelist", "flatten", "zipmap", "lookup"}, call.Name) {
		f.spread = &call.NameRange
	}
	switch name := call.Name; {
	case name == "can":
	case name == "try":
		f.follow(call, at, around)
	case len(around) == 0:
		f.usedWhole(expr.Range())
	case name == "length" || name == "keys":
	case name == "concat" || name == "merge" || name == "slice" || name == "reverse" || name == "coalescelist":
		f.follow(call, at, around)
	case name == "values":
		f.follow(call, at, around[1:].inside(inList))
	case name == "zipmap" && position == 1:
		f.follow(call, at, around[1:].inside(inMap))
	case position == 0 && (name == "element" || name == "one" || name == "lookup"):
		f.follow(call, at, around[1:])
	case name == "flatten":
		for len(around) > 0 && around[0] == inList {
			around = around[1:]
		}
		f.follow(call, at, around.inside(inList))
	default:
		f.usedWhole(expr.Range())
	}
}

// followArgument goes on from an argument's whole value.
func (f *flow) followArgument(expr hclsyntax.Expression, at *site, around wrapping) {
	owner := at.ownerAddress()
	iterates := at.isMeta("for_each") || at.block.Type == "dynamic" && at.attribute.Name == "for_each"
	switch {
	case f.isPinned(owner):
		f.usedWhole(expr.Range())
	case at.owner.Type == "locals":
		if f.seen == nil {
			f.seen = map[string]bool{}
		}
		if key := owner + strings.Join(around, ""); !f.seen[key] {
			f.seen[key] = true
			for _, u := range f.named[owner] {
				f.followUse(u, u.steps, around)
			}
		}
	case iterates && len(around) > 0:
		for _, u := range f.bound[at.block] {
			f.followUse(u, 1, around[1:].inside(inMember+"value"))
		}
	default:
		f.usedWhole(expr.Range())
	}
}
