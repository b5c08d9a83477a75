package refs

import (
	"slices"
	"strings"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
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
	// The same holds after this many steps, as each loop or object can double the ways to follow.
	mostFlowSteps = 20_000
)

func (w wrapping) inside(layer string) wrapping { return append(wrapping{layer}, w...) }

// Flow is what the configuration does with the object that one reference stands for. It follows the
// value through indexes, splats, for expressions, functions, locals, each.value and iterators.
type Flow struct {
	module *Module
	// Reads holds each field that is read, followed by the steps that are taken inside it.
	Reads []hcl.Traversal
	// Whole is a place where the object is used as a value, or goes out of sight.
	Whole *hcl.Range
	// Spread is a call of a function whose whole result is sensitive if anything in an argument is.
	Spread *hcl.Range
	// Typed is a call of lookup with a default. While it validates, Terraform takes the instances of a call for
	// a map, whose default must have the elements' type. Those of a resource have no type then.
	Typed *hcl.Range
	seen  map[string]bool
	steps int
}

// FlowOf follows a reference to a resource or a call. The fields of a call are its outputs.
func (m *Module) FlowOf(u *Use) *Flow {
	f := &Flow{module: m}
	f.followUse(u, u.Steps, wrappingOf(m.Blocks[u.Address]))
	return f
}

func (f *Flow) usedWhole(place hcl.Range) {
	if f.Whole == nil {
		f.Whole = &place
	}
}

func (f *Flow) followUse(u *Use, skip int, around wrapping) {
	f.traverse(u.Expr.Traversal[skip:], u.Expr, u.Site, around)
}

// traverse takes steps into a value, and goes on with expr, which is their result.
func (f *Flow) traverse(steps hcl.Traversal, expr hclsyntax.Expression, at *Site, around wrapping) {
	for i, step := range steps {
		name, isName := tfexpr.StepName(step)
		switch {
		case len(around) == 0 && isName:
			f.Reads = append(f.Reads, steps[i:])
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
func (f *Flow) follow(expr hclsyntax.Expression, at *Site, around wrapping) {
	if f.steps++; len(around) > deepestWrapping || f.steps > mostFlowSteps {
		f.usedWhole(expr.Range())
		return
	}
	switch parent := f.module.Parents[expr].(type) {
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
		if parent.TrueResult == expr && tfexpr.IsEmpty(parent.FalseResult) ||
			parent.FalseResult == expr && tfexpr.IsEmpty(parent.TrueResult) {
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
			if name, ok := tfexpr.KeyName(item); ok {
				return inMember + name
			}
		}
	}
	return inMap
}

func (f *Flow) followFor(loop *hclsyntax.ForExpr, expr hclsyntax.Expression, at *Site, around wrapping) {
	switch {
	case loop.CollExpr == expr && len(around) > 0:
		for _, u := range f.module.BoundUses[loop] {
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

func (f *Flow) followCall(call *hclsyntax.FunctionCallExpr, expr hclsyntax.Expression, at *Site, around wrapping) {
	position := slices.Index(call.Args, expr)
	if call.ExpandFinal && position == len(call.Args)-1 && len(around) > 0 {
		around = around[1:]
	}
	if tfexpr.FunctionIs(call.Name, tfexpr.SpreadsMarks) {
		f.Spread = &call.NameRange
	}
	if call.Name == "lookup" && position == 0 && len(call.Args) == 3 && !tfexpr.IsNull(call.Args[2]) {
		f.Typed = &call.NameRange
	}
	switch name := tfexpr.FunctionName(call); {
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
func (f *Flow) followArgument(expr hclsyntax.Expression, at *Site, around wrapping) {
	owner := at.OwnerAddress()
	iterates := at.IsMeta("for_each") || at.Block.Type == "dynamic" && at.Attribute.Name == "for_each"
	switch {
	case f.module.IsPinned(owner):
		f.usedWhole(expr.Range())
	case at.Owner.Type == "locals":
		if f.seen == nil {
			f.seen = map[string]bool{}
		}
		if key := owner + strings.Join(around, ""); !f.seen[key] {
			f.seen[key] = true
			for _, u := range f.module.Uses[owner] {
				f.followUse(u, u.Steps, around)
			}
		}
	case iterates && len(around) > 0:
		for _, u := range f.module.BoundUses[at.Block] {
			f.followUse(u, 1, around[1:].inside(inMember+"value"))
		}
	default:
		f.usedWhole(expr.Range())
	}
}

// wrappingOf gives what stands around the objects of a resource or a call.
func wrappingOf(block *load.Block) wrapping {
	switch {
	case block.Attributes["count"] != nil:
		return wrapping{inList}
	case block.Attributes["for_each"] != nil:
		return wrapping{inMap}
	}
	return nil
}
