package adopt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// checkReferences decides how each reference to the resource is spelled.
//
// module.NAME stands in for the resource where only its fields are read. The output `this` is
// needed where the object is used whole, where a field has no named output, or where an output is
// sensitive as a whole and the field was not: nonsensitive(module.NAME.this) takes off just the mark that the module put on.
func (p *planner) checkReferences(c *candidate) *Refusal {
	c.viaThis = map[*refs.Use]bool{}
	for _, u := range p.Uses[c.Address()] {
		if m := c.member; m != nil && m.group.drops(u) {
			if u.IsMeta("depends_on") {
				if refusal := m.group.checkOrder(m, u); refusal != nil {
					return refusal
				}
			}
			continue
		}
		if refusal := p.checkSite(c, u); refusal != nil {
			return refusal
		}
		if u.IsMeta("depends_on") || u.IsImportTarget() {
			continue
		}
		if refusal := p.checkFlow(c, u); refusal != nil {
			return refusal
		}
		if m := c.member; m != nil {
			c.viaThis[u] = c.viaThis[u] || !m.isPrimary()
			if refusal := m.checkOutput(u); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// checkFlow refuses a reference that needs more than the module's outputs hold.
func (p *planner) checkFlow(c *candidate, u *refs.Use) *Refusal {
	f := p.FlowOf(u)
	for _, read := range f.Reads {
		if refusal := checkRead(c.module, read); refusal != nil {
			return refusal
		}
		c.viaThis[u] = c.viaThis[u] || !hasOwnOutput(c.module, read)
	}
	if f.Whole == nil && f.Spread == nil {
		return nil
	}
	missing, holdsSecret := missingFromOutputs(c.module)
	if f.Whole != nil && len(missing) > 0 {
		return refuse(NoOutput, *f.Whole, "it is used as a whole, and the module has no output for %s; read the attributes that you need", english.SomeOf(missing))
	}
	// Such a function's result is sensitive for sure if a top-level attribute is. Otherwise the marks must be just as they were.
	needsSameMarks := f.Spread != nil && !slices.ContainsFunc(c.module.Results, func(o *model.Output) bool { return o.Field.Sensitive })
	if needsSameMarks && holdsSecret {
		return refuse(Sensitive, *f.Spread, "this function's result is sensitive through a field that has no output, and would no longer be; give it the attribute, not the resource")
	}
	c.viaThis[u] = c.viaThis[u] || f.Whole != nil || f.Typed != nil || needsSameMarks && c.module.HasSensitiveOutput()
	return nil
}

func (p *planner) checkSite(c *candidate, u *refs.Use) *Refusal {
	switch place := u.Expr.SrcRange; {
	case u.Block.Type == "lifecycle" && u.Attribute.Name == "replace_triggered_by":
		return refuse(ReplaceTriggeredBy, place, "replace_triggered_by of %s names it, and cannot name anything in a module", u.OwnerAddress())
	case u.Owner == c.Syntax && c.member == nil || u.Top.Type == "import" && !u.IsImportTarget() && p.imports(u.Top, c):
		return refuse(Cycle, place, "it refers to itself, and a module's input cannot depend on its own output")
	case u.Scope.Find("module") != nil:
		return refuse(HiddenName, place, `an iterator named "module" would hide the call here; rename it`)
	case u.Owner.Type == "data" && p.IsPinned(u.OwnerAddress()):
		return refuse(FrozenFile, place, "%s reads it and would need depends_on, but an override file amends that block", u.OwnerAddress())
	// Nothing can use the result of a data source in a check block.
	case u.Top.Type == "data",
		u.Owner.Type == "module" && u.IsMeta("depends_on") && mayHoldData(p.Module, p.Blocks[u.OwnerAddress()], map[*refs.Module]bool{}):
		if c.member != nil && c.member.group.holdsMore() {
			return c.member.group.checkReader(c.member, u)
		}
		return p.checkDeferral(c, u)
	}
	return nil
}

func (p *planner) imports(block *hclsyntax.Block, c *candidate) bool {
	return slices.ContainsFunc(p.Uses[c.Address()], func(u *refs.Use) bool { return u.Top == block && u.IsImportTarget() })
}

// respell gives the edits that make a reference name the call.
func (p *planner) respell(c *candidate, u *refs.Use) []edit.Edit {
	call := "module." + c.name
	if u.IsMeta("depends_on") {
		return []edit.Edit{edit.Replace(u.Expr.SrcRange, call)}
	}
	address := hcl.RangeBetween(u.Expr.SrcRange, u.Expr.Traversal[u.Steps-1].SourceRange())
	if u.IsImportTarget() {
		return c.retarget(u.File, address, u.Attribute.Expr.Range(), call)
	}
	if !c.viaThis[u] {
		return []edit.Edit{edit.Replace(address, call)}
	}
	before, after := "", "."+c.module.AllOutputs
	if m := c.member; m != nil && !m.isPrimary() {
		if before, after = m.around(p.isSensitiveOutput(u)); m.keepsKeys() {
			return []edit.Edit{m.respellInstances(u, address, before+call+after)}
		}
	} else if c.module.HasSensitiveOutput() && !p.isSensitiveOutput(u) {
		before, after = "nonsensitive(", after+")"
	}
	indexed, isIndexed := p.Parents[u.Expr].(*hclsyntax.IndexExpr)
	switch repetition := refs.Repetition(&c.Block); {
	case repetition == nil && enabledArgument(c.Syntax) != nil && len(u.Expr.Traversal) == u.Steps:
		// A disabled resource is null, and so is a disabled call, which then has no outputs to read.
		return []edit.Edit{edit.Replace(address, "concat([for instance in "+call+"[*] : "+before+"instance"+after+"], [null])[0]")}
	case repetition == nil:
		return []edit.Edit{edit.Replace(address, before+call+after)}
	case len(u.Expr.Traversal) > u.Steps:
		return edit.Surround(u.File, address, u.Expr.Traversal[u.Steps].SourceRange(), before+call, after)
	case isIndexed && indexed.Collection == u.Expr:
		return edit.Surround(u.File, address, indexed.SrcRange, before+call, after)
	case repetition.Name == "count":
		return []edit.Edit{edit.Replace(address, "[for instance in "+call+" : "+before+"instance"+after+"]")}
	default:
		return []edit.Edit{edit.Replace(address, "{ for key, instance in "+call+" : key => "+before+"instance"+after+" }")}
	}
}

// retarget gives the edits to an import block's target, which starts with the address and may have a key after it.
func (c *candidate) retarget(file *load.File, address, target hcl.Range, call string) []edit.Edit {
	if c.keepsKeys() {
		return []edit.Edit{edit.Replace(address, call+c.addressInCall())}
	}
	return edit.Surround(file, address, target, call, c.addressInCall())
}

// isSensitiveOutput reports whether the reference is all the value of an output that is declared sensitive.
func (p *planner) isSensitiveOutput(u *refs.Use) bool {
	mark := u.Top.Body.Attributes["sensitive"]
	return u.Top.Type == "output" && u.IsMeta("value") && u.Attribute.Expr == u.Expr && mark != nil && p.Value(mark.Expr).RawEquals(cty.True)
}
