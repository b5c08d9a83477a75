package group

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// A resource often repeats its parent's name where the blueprint has a reference. This file finds such members.

// link is an argument of a role whose whole value is an attribute of another block.
type link struct {
	// path joins the names of the argument and of the blocks around it.
	path      string
	address   string
	attribute hcl.Traversal
}

func (b *Blueprint) linksIn(body *hclsyntax.Body, above string) (links []link) {
	for _, argument := range edit.Attributes(body) {
		expr := hcl.Expression(argument.Expr)
		if name, isLocal := strings.CutPrefix(wholeAddress(expr), "local."); isLocal && b.localExprs[name] != nil {
			expr = b.localExprs[name]
		}
		if reference, diags := hcl.AbsTraversalForExpr(expr); !diags.HasErrors() {
			address, steps := refs.AddressOf(reference)
			links = append(links, link{above + argument.Name, address, reference[steps:]})
		}
	}
	for _, block := range body.Blocks {
		links = append(links, b.linksIn(block.Body, above+block.Type+".")...)
	}
	return links
}

// naming lists the blocks that give a member's name or id where the role has a link to it.
func (s *search) naming(m *Member, r *role) (blocks []*block) {
	for _, l := range r.links {
		if l.address != m.role.address || m.repetition != nil || !m.role.isManaged() {
			continue
		}
		address := m.Resource.Address()
		exact := tfexpr.Spell(append(hcl.Traversal{hcl.TraverseRoot{Name: address}}, l.attribute...))
		guesses := []string{exact, address + ".name", address + "." + l.path, address + ".id", address + ".arn"}
		for _, reference := range guesses {
			form := s.options.matcher().Normal(parsedCode(reference).Expr)
			blocks = append(blocks, s.withValue(r.resource.Type, l.path)[form]...)
		}
	}
	provider := call.ProviderConfiguration(m.Resource)
	return slices.DeleteFunc(blocks, func(b *block) bool { return call.ProviderConfiguration(b.resource) != provider })
}

// withValue leaves out a block whose argument reads a resource. That one is wired to what it reads.
func (s *search) withValue(typeName, path string) map[string][]*block {
	key := [2]string{typeName, path}
	if s.byValue[key] != nil {
		return s.byValue[key]
	}
	byForm := map[string][]*block{}
	isBlock := func(address string) bool { return s.blocks[address] != nil }
	for _, b := range s.byType[typeName] {
		given := argumentIn(b.resource.Syntax.Body, strings.Split(path, "."))
		if given != nil && !slices.ContainsFunc(addressesIn(given.Expr, s.options.locals), isBlock) {
			form := s.options.matcher().Normal(given.Expr)
			byForm[form] = append(byForm[form], b)
		}
	}
	delete(byForm, "")
	s.byValue[key] = byForm
	return byForm
}

// argumentIn follows blocks that are written once. It gives nil if there is no such argument.
func argumentIn(body *hclsyntax.Body, names []string) *hclsyntax.Attribute {
	for _, name := range names[:len(names)-1] {
		blocks := blocksNamed(body, name)
		if len(blocks) != 1 || blocks[0].Type == "dynamic" {
			return nil
		}
		body = blocks[0].Body
	}
	return body.Attributes[names[len(names)-1]]
}
