package refs

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// index tells, for every name in the files that can be rewritten, where it is used and in what.
type index struct {
	// Uses holds the references to resources, data sources, variables, locals and calls, by address.
	Uses map[string][]*Use
	// BoundUses holds the uses of a for expression's value, of a dynamic block's iterator, and of a block's `each`.
	BoundUses map[hclsyntax.Node][]*Use
	// UsesIn holds the same references as Uses, by their OwnerAddress.
	UsesIn  map[string][]*Use
	UseAt   map[*hclsyntax.ScopeTraversalExpr]*Use
	Parents map[hclsyntax.Expression]hclsyntax.Expression
}

// Use is one reference. For a quoted address in depends_on, as Terraform 0.11 had, Expr covers the whole string.
type Use struct {
	*Site
	Expr    *hclsyntax.ScopeTraversalExpr
	Address string // "" for a bound name
	Steps   int    // how much of the traversal is the address or the bound name
	Scope   *Scope
}

// Collection gives what a bound name is an element of, or nil.
func (u *Use) Collection() hclsyntax.Expression {
	if bound := u.Scope.Find(u.Expr.Traversal.RootName()); bound != nil {
		switch binder := bound.Binder.(type) {
		case *hclsyntax.ForExpr:
			return binder.CollExpr
		case *hclsyntax.Block:
			if forEach := binder.Body.Attributes["for_each"]; forEach != nil {
				return forEach.Expr
			}
		}
	}
	return nil
}

// Site is the argument that an expression stands in.
type Site struct {
	File *load.File
	Top  *hclsyntax.Block
	// Owner is Top, or a data block inside a check block.
	Owner *hclsyntax.Block
	// Block holds the argument itself.
	Block     *hclsyntax.Block
	Attribute *hclsyntax.Attribute
}

// IsMeta reports whether the site is that meta-argument of its owner.
func (s *Site) IsMeta(name string) bool {
	return s.Block == s.Owner && s.Owner.Type != "locals" && s.Attribute.Name == name
}

// OwnerAddress is how other expressions refer to what the site is part of, or "". A provider block has provider.NAME.
func (s *Site) OwnerAddress() string {
	switch labels := s.Owner.Labels; {
	case s.Owner.Type == "locals":
		return "local." + s.Attribute.Name
	case (s.Owner.Type == "module" || s.Owner.Type == "provider") && len(labels) == 1:
		return s.Owner.Type + "." + labels[0]
	case len(labels) != 2:
		return ""
	case s.Owner.Type == "resource":
		return labels[0] + "." + labels[1]
	default:
		return s.Owner.Type + "." + labels[0] + "." + labels[1]
	}
}

// Scope is one bound name, and those around it.
type Scope struct {
	Name string
	// Binder is a for expression, a dynamic block, or for `each` a top-level block.
	// It is nil for the key of a for expression.
	Binder hclsyntax.Node
	Outer  *Scope
}

// Find gives the innermost binding of a name, or nil.
func (s *Scope) Find(name string) *Scope {
	for s != nil && s.Name != name {
		s = s.Outer
	}
	return s
}

func newIndex() index {
	return index{
		Uses: map[string][]*Use{}, BoundUses: map[hclsyntax.Node][]*Use{}, UsesIn: map[string][]*Use{},
		UseAt: map[*hclsyntax.ScopeTraversalExpr]*Use{}, Parents: map[hclsyntax.Expression]hclsyntax.Expression{},
	}
}

func (x *index) addFile(file *load.File) {
	for _, block := range file.Syntax.Blocks {
		// The addresses in these are history, and stay: a new move continues from where an old one ends.
		if block.Type != "moved" && block.Type != "removed" && block.Type != "terraform" {
			x.addBlock(Site{File: file, Top: block, Owner: block, Block: block}, &Scope{Name: "each", Binder: block})
		}
	}
}

func (x *index) addBlock(at Site, names *Scope) {
	byPlace := func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte }
	for _, attribute := range slices.SortedFunc(maps.Values(at.Block.Body.Attributes), byPlace) {
		here := at
		here.Attribute = attribute
		if holdsReferences(&here) {
			_ = hclsyntax.Walk(attribute.Expr, &expressionIndexer{index: x, site: &here, scope: names})
		}
	}
	if at.Block != at.Owner && at.Block.Type == "dynamic" {
		names = &Scope{IteratorName(at.Block), at.Block, names}
	}
	for _, block := range at.Block.Body.Blocks {
		inner := at
		if inner.Block = block; at.Block.Type == "check" && at.Block == at.Top && block.Type == "data" {
			inner.Owner = block
		}
		x.addBlock(inner, names)
	}
}

// holdsReferences rules out the arguments whose names are not looked up as values.
func holdsReferences(s *Site) bool {
	name := s.Attribute.Name
	return (s.Block.Type != "lifecycle" || name != "ignore_changes") && (s.Block.Type != "dynamic" || name != "iterator")
}

// IteratorName gives the name of a dynamic block's element.
func IteratorName(dynamic *hclsyntax.Block) string {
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
	site   *Site
	scope  *Scope
	scopes []*Scope
	above  []hclsyntax.Expression
}

func (w *expressionIndexer) Enter(node hclsyntax.Node) hcl.Diagnostics {
	switch node := node.(type) {
	case hclsyntax.ChildScope:
		loop := w.above[len(w.above)-1].(*hclsyntax.ForExpr)
		w.scopes = append(w.scopes, w.scope)
		w.scope = &Scope{loop.ValVar, loop, &Scope{loop.KeyVar, nil, w.scope}}
	case hclsyntax.Expression:
		if len(w.above) > 0 {
			w.Parents[node] = w.above[len(w.above)-1]
		}
		w.above = append(w.above, node)
		if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok {
			w.add(&Use{Expr: reference})
		} else if text, ok := node.(*hclsyntax.TemplateExpr); ok && len(w.above) == 2 && w.site.IsMeta("depends_on") {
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
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(tfexpr.String(text)), "", hcl.InitialPos)
	if !diags.HasErrors() {
		w.add(&Use{Expr: &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: text.SrcRange}})
	}
}

func (w *expressionIndexer) add(u *Use) {
	u.Site, u.Scope = w.site, w.scope
	w.UseAt[u.Expr] = u
	if bound := w.scope.Find(u.Expr.Traversal.RootName()); bound != nil {
		if u.Steps = 1; bound.Binder != nil {
			w.BoundUses[bound.Binder] = append(w.BoundUses[bound.Binder], u)
		}
		return
	}
	if u.Address, u.Steps = AddressOf(u.Expr.Traversal); u.Address != "" && !w.namesProvider(u) {
		owner := w.site.OwnerAddress()
		w.Uses[u.Address], w.UsesIn[owner] = append(w.Uses[u.Address], u), append(w.UsesIn[owner], u)
	}
}

// namesProvider tells aws.west from a resource of that address.
// Only the key of an OpenTofu provider instance is a value.
func (w *expressionIndexer) namesProvider(u *Use) bool {
	indexed, isIndexed := w.Parents[u.Expr].(*hclsyntax.IndexExpr)
	isKey := isIndexed && indexed.Key == u.Expr
	if u.Owner.Type == "module" {
		return !isKey && u.IsMeta("providers")
	}
	return !isKey && u.Owner.Type != "provider" && u.IsMeta("provider")
}

// AddressOf gives the address that a traversal starts with, and the number of steps that spell it.
// It gives "" and 0 for none.
func AddressOf(traversal hcl.Traversal) (address string, steps int) {
	if len(traversal) == 0 {
		return "", 0
	}
	address, _ = tfexpr.StepName(traversal[0])
	steps = 2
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

// WholeAddress gives the address if the expression is one and nothing more.
func (x *index) WholeAddress(expr hcl.Expression) string {
	reference, _ := tfexpr.Unwrap(expr).(*hclsyntax.ScopeTraversalExpr)
	if u := x.UseAt[reference]; u != nil && len(reference.Traversal) == u.Steps {
		return u.Address
	}
	return ""
}

// IsImportTarget reports whether the reference is what an import block's `to` starts with.
func (u *Use) IsImportTarget() bool {
	return u.Top.Type == "import" && u.IsMeta("to") && u.Expr.SrcRange.Start == u.Attribute.Expr.Range().Start
}
