package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// Terraform puts off reading a data source while a resource that it names has a change pending. It does not do so for a
// module's output, and the data source would look for something that is not there yet. So it gets depends_on.
//
// But depends_on with a call also waits for all that the call depends on. A data source that is read late makes its
// readers unknown, and they may be replaced. So the resource stays if the data source would wait for more than before.

// checkDeferral refuses a reference from a data source, or in the depends_on of a call that has one,
// if it would wait for more.
func (c *candidate) checkDeferral(u *refs.Use) *refactor.Refusal {
	advice := "if it need not wait at all, let it read the value from a local"
	if u.IsMeta("depends_on") {
		advice = "if it need not wait at all, take the resource out of depends_on"
	}
	search := upstreamSearch{awaited: map[string]bool{}, home: c.dir, seen: map[moduleAddress]bool{}}
	for _, other := range c.dir.UsesIn[u.OwnerAddress()] {
		if u.Owner.Type == "data" || other.IsMeta("depends_on") {
			search.awaited[other.Address] = true
		}
	}
	if upstream := cmp.Or(search.behind(c.dir, c.address), search.aroundModule()); upstream != "" {
		return refactor.Refuse(call.DeferredRead, u.Expr.SrcRange,
			"%s would also wait for changes to %s, which a later plan would show; %s", u.OwnerAddress(), upstream, advice)
	}
	return nil
}

// mayHoldData reports whether a call's module, or one below it, has a data source or cannot be read.
func mayHoldData(in *refs.Module, block *load.Block, seen map[*refs.Module]bool) bool {
	child := in.Child(block)
	if child == nil || seen[child] {
		return child == nil
	}
	seen[child] = true
	return slices.ContainsFunc(child.Resources, func(r *load.Resource) bool { return r.Kind == "data" }) ||
		slices.ContainsFunc(child.Calls, func(inner *load.Block) bool { return mayHoldData(child, inner, seen) })
}

type moduleAddress struct {
	module  *refs.Module
	address string
}

// upstreamSearch looks for a resource or a call that something depends on. Its methods name one, or give "".
type upstreamSearch struct {
	// awaited holds the addresses in home that the data source waits for already.
	awaited map[string]bool
	home    *refs.Module
	seen    map[moduleAddress]bool
}

func (s upstreamSearch) behind(m *refs.Module, address string) string {
	if s.seen[moduleAddress{m, address}] {
		return ""
	}
	s.seen[moduleAddress{m, address}] = true
	if m.IsPinned(address) && !strings.HasPrefix(address, "var.") {
		return "whatever " + address + " refers to"
	}
	upstream := s.among(m, m.UsesIn[address])
	if resource := m.ResourceAt[address]; resource != nil {
		upstream = cmp.Or(upstream, s.behindProvider(m, resource.ProviderName()))
	}
	if name, isVariable := strings.CutPrefix(address, "var."); isVariable {
		for _, caller := range m.Callers {
			upstream = cmp.Or(upstream, s.among(caller.In, caller.UsesInArgument(name)))
		}
	}
	return upstream
}

func (s upstreamSearch) among(m *refs.Module, uses []*refs.Use) string {
	for _, u := range uses {
		resource, isAwaited := m.ResourceAt[u.Address], m == s.home && s.awaited[u.Address]
		if resource != nil && resource.Kind == "resource" && !isAwaited || strings.HasPrefix(u.Address, "module.") {
			return u.Address
		}
		if upstream := s.behind(m, u.Address); upstream != "" {
			return upstream
		}
	}
	return ""
}

// behindProvider takes every configuration of that name for the one in use.
func (s upstreamSearch) behindProvider(m *refs.Module, name string) (upstream string) {
	for _, caller := range m.Lineage() {
		upstream = cmp.Or(upstream, s.behind(caller, "provider."+name))
	}
	return upstream
}

// aroundModule looks at the calls of home. A data source waits for a resource in its own instance of
// the module only, but for a resource in a call below it in all instances.
func (s upstreamSearch) aroundModule() string {
	for _, m := range s.home.Lineage() {
		for _, caller := range m.Callers {
			if refs.Repetition(caller.Block) != nil {
				return "the other instances of module." + caller.Name
			}
		}
	}
	return ""
}

// waitFor gives the edits that add calls to a data block's depends_on.
func waitFor(file *load.File, data *hclsyntax.Block, calls []string) []edit.Edit {
	slices.Sort(calls)
	list, eol := strings.Join(slices.Compact(calls), ", "), edit.LineEnd(file, data)
	if existing := data.Body.Attributes["depends_on"]; existing != nil {
		tuple, ok := existing.Expr.(*hclsyntax.TupleConsExpr)
		if !ok {
			return nil // Terraform refuses the block.
		}
		opening := "[" + list
		if len(tuple.Exprs) > 0 && tuple.Exprs[0].Range().Start.Line > tuple.OpenRange.Start.Line {
			opening = "[" + eol + edit.IndentOf(file, tuple.Exprs[0].Range()) + list + ","
			gap := file.Bytes[tuple.OpenRange.End.Byte:tuple.Exprs[0].Range().Start.Byte]
			if rest, _ := edit.SplitAtLineEnd(string(gap)); rest != "" {
				opening = "[" + list + ","
			}
		} else if len(tuple.Exprs) > 0 {
			opening += ", "
		}
		return []edit.Edit{edit.Replace(tuple.OpenRange, opening)}
	}
	indent := edit.IndentOf(file, data.TypeRange)
	closing := eol + indent + "  depends_on = [" + list + "]" + eol + indent + "}"
	end := data.CloseBraceRange
	for file.Bytes[end.Start.Byte-1] == ' ' || file.Bytes[end.Start.Byte-1] == '\t' {
		end.Start.Byte--
	}
	if data.OpenBraceRange.Start.Line < end.Start.Line && file.Bytes[end.Start.Byte-1] == '\n' {
		return []edit.Edit{edit.Replace(end, closing)}
	}
	if data.OpenBraceRange.Start.Line < edit.Items(data.Body)[0].Range().Start.Line {
		return []edit.Edit{edit.Replace(end, eol+closing)}
	}
	return []edit.Edit{edit.Replace(data.OpenBraceRange, "{"+eol+indent+" "), edit.Replace(end, eol+closing)}
}
