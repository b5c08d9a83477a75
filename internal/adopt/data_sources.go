package adopt

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"
	"tfmodgen/internal/tffiles"
)

// A data source that names a resource is not read while that resource has a change pending. One that names
// a module's output is, and would look for something that is not there yet. So it gets depends_on, which
// waits for somewhat more: for changes to whatever the module's inputs come from, too.

// checkDeferral refuses the longer wait if there is a place where a plan needs the data source's result.
func (p *planner) checkDeferral(c *candidate, u *refs.Use, needed *hcl.Range) *Refusal {
	if needed == nil {
		return nil
	}
	if upstream := p.managedUpstream(c.Address(), map[string]bool{}); upstream != "" {
		return refuse(DeferredRead, u.Expr.SrcRange, "%s would also wait for changes to %s, and a plan needs what it reads (%s:%d)",
			u.OwnerAddress(), upstream, needed.Filename, needed.Start.Line)
	}
	return nil
}

// neededToPlan finds a place where a value that comes from the address must be known in a plan.
func (d *Directory) neededToPlan(address string, seen map[string]bool) *hcl.Range {
	if seen[address] {
		return nil
	}
	seen[address] = true
	for _, u := range d.Uses[address] {
		if u.IsMeta("count") || u.IsMeta("for_each") || u.Top.Type == "provider" || u.Top.Type == "import" {
			return &u.Expr.SrcRange
		}
		if u.Owner.Type == "locals" || u.Owner.Type == "data" {
			if place := d.neededToPlan(u.OwnerAddress(), seen); place != nil {
				return place
			}
		}
	}
	return nil
}

// dataNeededToPlan is neededToPlan for the data sources of a call's module, which all wait for its depends_on.
func (d *Directory) dataNeededToPlan(call *tffiles.Block) *hcl.Range {
	module, err := Read(context.Background(), d.ModuleDir(call))
	if err != nil {
		return nil
	}
	for _, resource := range module.Resources {
		if resource.Kind != "data" {
			continue
		}
		if place := module.neededToPlan(resource.Address(), map[string]bool{}); place != nil {
			return place
		}
	}
	return nil
}

// managedUpstream names a resource or a call that the address depends on, or gives "".
func (p *planner) managedUpstream(address string, seen map[string]bool) string {
	if seen[address] {
		return ""
	}
	seen[address] = true
	for _, u := range p.UsesIn[address] {
		if resource := p.ResourceAt[u.Address]; resource != nil && resource.Kind == "resource" || strings.HasPrefix(u.Address, "module.") {
			return u.Address
		}
		if upstream := p.managedUpstream(u.Address, seen); upstream != "" {
			return upstream
		}
	}
	return ""
}

// waitFor gives the edits that add calls to a data block's depends_on.
func waitFor(file *tffiles.File, data *hclsyntax.Block, calls []string) []rewrite.Edit {
	slices.Sort(calls)
	list, eol := strings.Join(slices.Compact(calls), ", "), rewrite.LineEnd(file, data)
	if existing := data.Body.Attributes["depends_on"]; existing != nil {
		tuple, ok := existing.Expr.(*hclsyntax.TupleConsExpr)
		if !ok {
			return nil // Terraform refuses the block.
		}
		opening := "[" + list
		if len(tuple.Exprs) > 0 && tuple.Exprs[0].Range().Start.Line > tuple.OpenRange.Start.Line {
			opening = "[" + eol + rewrite.IndentOf(file, tuple.Exprs[0].Range()) + list + ","
			if rest, _ := rewrite.SplitAtLineEnd(string(file.Bytes[tuple.OpenRange.End.Byte:tuple.Exprs[0].Range().Start.Byte])); rest != "" {
				opening = "[" + list + ","
			}
		} else if len(tuple.Exprs) > 0 {
			opening += ", "
		}
		return []rewrite.Edit{rewrite.Replace(tuple.OpenRange, opening)}
	}
	indent := rewrite.IndentOf(file, data.TypeRange)
	closing := eol + indent + "  depends_on = [" + list + "]" + eol + indent + "}"
	end := data.CloseBraceRange
	for file.Bytes[end.Start.Byte-1] == ' ' || file.Bytes[end.Start.Byte-1] == '\t' {
		end.Start.Byte--
	}
	if data.OpenBraceRange.Start.Line < end.Start.Line && file.Bytes[end.Start.Byte-1] == '\n' {
		return []rewrite.Edit{rewrite.Replace(end, closing)}
	}
	if data.OpenBraceRange.Start.Line < rewrite.Items(data.Body)[0].Range().Start.Line {
		return []rewrite.Edit{rewrite.Replace(end, eol+closing)}
	}
	return []rewrite.Edit{rewrite.Replace(data.OpenBraceRange, "{"+eol+indent+" "), rewrite.Replace(end, eol+closing)}
}
