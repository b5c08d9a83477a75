package adopt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// checkReferences decides how each reference to the resource is rewritten.
//
// module.NAME stands in for the resource where only its fields are read. The output `this` is needed where the object
// is used whole, where a field has no output of its own, or where an output is sensitive as a whole and the field was
// not: nonsensitive(module.NAME.this) takes off just the mark that the module put on.
func (c *candidate) checkReferences() *refactor.Refusal {
	c.viaThis = map[*refs.Use]bool{}
	for _, u := range c.dir.Uses[c.address] {
		if m := c.member; m != nil && m.Group.Drops(u) {
			if u.IsMeta("depends_on") {
				if refusal := m.CheckOrder(u); refusal != nil {
					return refusal
				}
			}
			continue
		}
		if refusal := c.checkSite(u); refusal != nil {
			return refusal
		}
		if u.IsMeta("depends_on") || u.IsImportTarget() {
			continue
		}
		if refusal := c.checkFlow(u); refusal != nil {
			return refusal
		}
		if m := c.member; m != nil {
			c.viaThis[u] = c.viaThis[u] || !m.IsPrimary()
			if c.viaThis[u] && m.Output() == nil && c.module.AllOutputs == "" {
				return refactor.Refuse(call.NoOutput, u.Expr.SrcRange,
					"it is read, and the blueprint's module has no output for it")
			}
		}
	}
	return nil
}

// checkFlow refuses a reference that needs more than the module's outputs hold.
func (c *candidate) checkFlow(u *refs.Use) *refactor.Refusal {
	f := c.dir.FlowOf(u)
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
		return refactor.Refuse(call.NoOutput, *f.Whole, "it is used as a whole, and the module has no output for %s; "+
			"read the attributes that you need", english.SomeOf(missing))
	}
	// A function that takes the whole object has a sensitive result if any value in the object is sensitive. That stays
	// so if a top-level attribute is sensitive. Otherwise the marks inside must be just as they were.
	isSecret := func(o *model.Output) bool { return o.Field.Sensitive }
	needsSameMarks := f.Spread != nil && !slices.ContainsFunc(c.module.Primary.Results, isSecret)
	if needsSameMarks && holdsSecret {
		return refactor.Refuse(call.Sensitive, *f.Spread,
			"this function's result is sensitive through a field that has no output, "+
				"and would no longer be; give it the attribute, not the resource")
	}
	c.viaThis[u] = c.viaThis[u] || f.Whole != nil || f.Typed != nil || needsSameMarks && c.module.HasSensitiveOutput()
	return nil
}

func (c *candidate) checkSite(u *refs.Use) *refactor.Refusal {
	switch place := u.Expr.SrcRange; {
	case u.Block.Type == "lifecycle" && u.Attribute.Name == "replace_triggered_by":
		return refactor.Refuse(call.ReplaceTriggeredBy, place,
			"replace_triggered_by of %s names it, and cannot name anything in a module", u.OwnerAddress())
	case u.Owner == c.resource.Syntax && c.member == nil,
		u.Top.Type == "import" && !u.IsImportTarget() && c.isImportedBy(u.Top):
		return refactor.Refuse(call.Cycle, place, "it refers to itself, and a module's input cannot depend on its own output")
	case u.Scope.Find("module") != nil:
		return refactor.Refuse(call.HiddenName, place, `an iterator named "module" would hide the call here; rename it`)
	case u.Owner.Type == "data" && c.dir.IsPinned(u.OwnerAddress()):
		return refactor.Refuse(call.FrozenFile, place,
			"%s reads it and would need depends_on, but an override file amends that block", u.OwnerAddress())
	// Nothing can use the result of a data source in a check block.
	case u.Top.Type == "data",
		u.Owner.Type == "module" && u.IsMeta("depends_on") &&
			mayHoldData(c.dir, c.dir.Blocks[u.OwnerAddress()], map[*refs.Module]bool{}):
		if c.sharesCall() {
			return c.member.CheckReader(u)
		}
		return c.checkDeferral(u)
	}
	return nil
}

func (c *candidate) isImportedBy(block *hclsyntax.Block) bool {
	isTarget := func(u *refs.Use) bool { return u.Top == block && u.IsImportTarget() }
	return slices.ContainsFunc(c.dir.Uses[c.address], isTarget)
}

// rewriteUse gives the edits that make a reference name the call.
func (c *candidate) rewriteUse(u *refs.Use) []edit.Edit {
	module := "module." + c.name
	if u.IsMeta("depends_on") {
		return []edit.Edit{edit.Replace(u.Expr.SrcRange, module)}
	}
	address := hcl.RangeBetween(u.Expr.SrcRange, u.Expr.Traversal[u.Steps-1].SourceRange())
	if u.IsImportTarget() {
		return c.retarget(u.File, address, u.Attribute.Expr.Range(), module)
	}
	if !c.viaThis[u] {
		return []edit.Edit{edit.Replace(address, module)}
	}
	before, after := "", "."+c.module.AllOutputs
	if m := c.member; m != nil && !m.IsPrimary() {
		before, after = m.Around(c.dir.FlowOf(u), c.isSensitiveOutput(u))
		if m.KeepsKeys() {
			return []edit.Edit{m.ReadInstances(u, address, before+module+after)}
		}
	} else if c.module.HasSensitiveOutput() && !c.isSensitiveOutput(u) {
		before, after = "nonsensitive(", after+")"
	}
	instance := before + "instance" + after
	indexed, isIndexed := c.dir.Parents[u.Expr].(*hclsyntax.IndexExpr)
	switch repetition := refs.Repetition(&c.resource.Block); {
	case repetition == nil && call.EnabledArgument(c.resource.Syntax) != nil && len(u.Expr.Traversal) == u.Steps:
		// A disabled resource is null, and so is a disabled call, which then has no outputs to read.
		return []edit.Edit{edit.Replace(address, "concat([for instance in "+module+"[*] : "+instance+"], [null])[0]")}
	case repetition == nil:
		return []edit.Edit{edit.Replace(address, before+module+after)}
	case len(u.Expr.Traversal) > u.Steps:
		return edit.Surround(u.File, address, u.Expr.Traversal[u.Steps].SourceRange(), before+module, after)
	case isIndexed && indexed.Collection == u.Expr:
		return edit.Surround(u.File, address, indexed.SrcRange, before+module, after)
	case repetition.Name == "count":
		return []edit.Edit{edit.Replace(address, "[for instance in "+module+" : "+instance+"]")}
	default:
		return []edit.Edit{edit.Replace(address, "{ for key, instance in "+module+" : key => "+instance+" }")}
	}
}

// retarget gives the edits to an import block's target, which starts with the address and may have a key after it.
func (c *candidate) retarget(file *load.File, address, target hcl.Range, module string) []edit.Edit {
	if c.keepsKeys() {
		return []edit.Edit{edit.Replace(address, module+c.addressInCall())}
	}
	return edit.Surround(file, address, target, module, c.addressInCall())
}

// isSensitiveOutput reports whether the reference is all the value of an output that is declared sensitive.
func (c *candidate) isSensitiveOutput(u *refs.Use) bool {
	mark := u.Top.Body.Attributes["sensitive"]
	return u.Top.Type == "output" && u.IsMeta("value") && u.Attribute.Expr == u.Expr &&
		mark != nil && c.dir.Value(mark.Expr).RawEquals(cty.True)
}
