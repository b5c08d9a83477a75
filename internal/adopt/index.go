package adopt

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/rewrite"
	"tfmodgen/internal/tffiles"
)

// index tells, for every name in the files that can be rewritten, where it is used and in what.
type index struct {
	// named holds the uses of resources, data sources, locals and calls, by address.
	named map[string][]*use
	// bound holds the uses of a for expression's value, of a dynamic block's iterator, and of a block's `each`.
	bound map[hclsyntax.Node][]*use
	// inside holds the uses of addresses by the address of what they stand in.
	inside  map[string][]*use
	uses    map[*hclsyntax.ScopeTraversalExpr]*use
	parents map[hclsyntax.Expression]hclsyntax.Expression
}

// use is one reference.
type use struct {
	*site
	expr    *hclsyntax.ScopeTraversalExpr
	address string // "" for a bound name
	steps   int    // how much of the traversal is the address or the bound name
	scope   *scope
	// quoted marks the form of Terraform 0.11 in depends_on. Then expr stands for the whole string.
	quoted bool
}

// site is the argument that an expression stands in.
type site struct {
	file *tffiles.File
	top  *hclsyntax.Block
	// owner is top, or a data block inside a check block.
	owner *hclsyntax.Block
	// block holds the argument itself.
	block     *hclsyntax.Block
	attribute *hclsyntax.Attribute
}

// isMeta reports whether the site is that meta-argument of its owner.
func (s *site) isMeta(name string) bool {
	return s.block == s.owner && s.owner.Type != "locals" && s.attribute.Name == name
}

// ownerAddress is how other expressions refer to what the site is part of, or "".
func (s *site) ownerAddress() string {
	switch labels := s.owner.Labels; {
	case s.owner.Type == "locals":
		return "local." + s.attribute.Name
	case s.owner.Type == "module" && len(labels) == 1:
		return "module." + labels[0]
	case len(labels) != 2:
		return ""
	case s.owner.Type == "resource":
		return labels[0] + "." + labels[1]
	default:
		return s.owner.Type + "." + labels[0] + "." + labels[1]
	}
}

// scope is one bound name, and those around it.
type scope struct {
	name string
	// binder is nil for the key of a for expression.
	binder hclsyntax.Node
	outer  *scope
}

func (s *scope) find(name string) *scope {
	for s != nil && s.name != name {
		s = s.outer
	}
	return s
}

func newIndex() index {
	return index{
		named: map[string][]*use{}, bound: map[hclsyntax.Node][]*use{}, inside: map[string][]*use{},
		uses: map[*hclsyntax.ScopeTraversalExpr]*use{}, parents: map[hclsyntax.Expression]hclsyntax.Expression{},
	}
}

func (x *index) addFile(file *tffiles.File) {
	for _, block := range file.Syntax.Blocks {
		// The addresses in these are history, and stay: a new move continues from where an old one ends.
		if block.Type != "moved" && block.Type != "removed" && block.Type != "terraform" {
			x.addBlock(site{file: file, top: block, owner: block, block: block}, &scope{name: "each", binder: block})
		}
	}
}

func (x *index) addBlock(at site, names *scope) {
	for _, attribute := range rewrite.Attributes(at.block.Body) {
		here := at
		here.attribute = attribute
		if holdsReferences(&here) {
			_ = hclsyntax.Walk(attribute.Expr, &expressionIndexer{index: x, site: &here, scope: names})
		}
	}
	if at.block != at.owner && at.block.Type == "dynamic" {
		names = &scope{iteratorName(at.block), at.block, names}
	}
	for _, block := range at.block.Body.Blocks {
		inner := at
		if inner.block = block; at.block.Type == "check" && at.block == at.top && block.Type == "data" {
			inner.owner = block
		}
		x.addBlock(inner, names)
	}
}

// holdsReferences rules out the arguments whose names are not looked up as values.
func holdsReferences(s *site) bool {
	name := s.attribute.Name
	return (s.block.Type != "lifecycle" || name != "ignore_changes") && (s.block.Type != "dynamic" || name != "iterator")
}

func iteratorName(dynamic *hclsyntax.Block) string {
	if iterator := dynamic.Body.Attributes["iterator"]; iterator != nil {
		return hcl.ExprAsKeyword(iterator.Expr)
	}
	if len(dynamic.Labels) == 0 {
		return ""
	}
	return dynamic.Labels[0]
}

type expressionIndexer struct {
	*index
	site   *site
	scope  *scope
	scopes []*scope
	above  []hclsyntax.Expression
}

func (w *expressionIndexer) Enter(node hclsyntax.Node) hcl.Diagnostics {
	switch node := node.(type) {
	case hclsyntax.ChildScope:
		loop := w.above[len(w.above)-1].(*hclsyntax.ForExpr)
		w.scopes = append(w.scopes, w.scope)
		w.scope = &scope{loop.ValVar, loop, &scope{loop.KeyVar, nil, w.scope}}
	case hclsyntax.Expression:
		if len(w.above) > 0 {
			w.parents[node] = w.above[len(w.above)-1]
		}
		w.above = append(w.above, node)
		if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
			w.add(&use{expr: reference})
		} else if text, ok := node.(*hclsyntax.TemplateExpr); ok && len(w.above) == 2 && w.site.isMeta("depends_on") {
			w.addQuoted(text)
		}
	}
	return nil
}

func (w *expressionIndexer) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if _, isScope := node.(hclsyntax.ChildScope); isScope {
		w.scope, w.scopes = w.scopes[len(w.scopes)-1], w.scopes[:len(w.scopes)-1]
	} else {
		w.above = w.above[:len(w.above)-1]
	}
	return nil
}

func (w *expressionIndexer) addQuoted(text *hclsyntax.TemplateExpr) {
	if value, diags := text.Value(nil); !diags.HasErrors() && value.Type() == cty.String {
		traversal, diags := hclsyntax.ParseTraversalAbs([]byte(value.AsString()), "", hcl.InitialPos)
		if !diags.HasErrors() {
			w.add(&use{expr: &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: text.SrcRange}, quoted: true})
		}
	}
}

func (w *expressionIndexer) add(u *use) {
	u.site, u.scope = w.site, w.scope
	w.uses[u.expr] = u
	if bound := w.scope.find(u.expr.Traversal.RootName()); bound != nil {
		if u.steps = 1; bound.binder != nil {
			w.bound[bound.binder] = append(w.bound[bound.binder], u)
		}
		return
	}
	if u.address, u.steps = addressOf(u.expr.Traversal); u.address != "" && !w.namesProvider(u) {
		owner := w.site.ownerAddress()
		w.named[u.address], w.inside[owner] = append(w.named[u.address], u), append(w.inside[owner], u)
	}
}

// namesProvider tells aws.west from a resource of that address. Only the key of an OpenTofu provider instance is a value.
func (w *expressionIndexer) namesProvider(u *use) bool {
	indexed, isIndexed := w.parents[u.expr].(*hclsyntax.IndexExpr)
	isKey := isIndexed && indexed.Key == u.expr
	if u.owner.Type == "module" {
		return !isKey && u.isMeta("providers")
	}
	return !isKey && u.owner.Type != "provider" && u.isMeta("provider")
}

// addressOf gives the address that a traversal starts with, and the number of steps that spell it.
func addressOf(traversal hcl.Traversal) (address string, steps int) {
	address, steps = traversal.RootName(), 2
	if address == "data" || address == "ephemeral" || address == "resource" {
		steps = 3
	}
	if len(traversal) < steps {
		return "", 0
	}
	for i, step := range traversal[1:steps] {
		attribute, ok := step.(hcl.TraverseAttr)
		switch {
		case !ok:
			return "", 0
		case i == 0 && address == "resource":
			address = attribute.Name
		default:
			address += "." + attribute.Name
		}
	}
	return address, steps
}

func unwrap(expr hcl.Expression) hcl.Expression {
	for {
		switch outer := expr.(type) {
		case *hclsyntax.ParenthesesExpr:
			expr = outer.Expression
		case *hclsyntax.TemplateWrapExpr:
			expr = outer.Wrapped
		default:
			return expr
		}
	}
}

// wholeAddress gives the address if the expression is one and nothing more.
func (x *index) wholeAddress(expr hcl.Expression) string {
	reference, _ := unwrap(expr).(*hclsyntax.ScopeTraversalExpr)
	if u := x.uses[reference]; u != nil && len(reference.Traversal) == u.steps {
		return u.address
	}
	return ""
}
