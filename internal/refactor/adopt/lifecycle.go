package adopt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// checkLifecycle wants the module's lifecycle to be just that of the resource, since a call can pass none.
func (p *planner) checkLifecycle(c *candidate) *Refusal {
	for _, block := range c.Syntax.Body.Blocks {
		if block.Type == "provisioner" || block.Type == "connection" {
			return refuse(Provisioner, block.DefRange(), "a module call cannot have a %s block", block.Type)
		}
	}
	var own model.Lifecycle
	place := c.DefRange
	if blocks := lifecycleBlocks(c.Syntax); len(blocks) > 0 {
		place = blocks[0].DefRange()
	}
	for _, item := range edit.Items(lifecycleOf(c.Syntax)) {
		name, isBlock := nameOf(item)
		// A member's code is compared with the blueprint's, as its arguments are.
		if isCode := isBlock || name == "replace_triggered_by"; isCode && c.member != nil || name == "enabled" {
			continue
		}
		if isBlock || !readSetting(item.(*hclsyntax.Attribute), &own) {
			return p.withProposal(c, refuse(Lifecycle, item.Range(), "a module cannot have this %s", name))
		}
	}
	mine, its := settings(own), settings(c.module.Lifecycle)
	added := slices.DeleteFunc(slices.Clone(its), func(setting string) bool { return slices.Contains(mine, setting) })
	switch lacks := fmt.Sprintf("the module has a lifecycle that it lacks (%s)", strings.Join(added, ", ")); {
	case slices.Equal(mine, its):
	case len(mine)+len(added) > len(its) && c.member != nil:
		return refuse(Lifecycle, place, "the blueprint lacks its lifecycle (%s)", strings.Join(mine, ", "))
	case len(mine)+len(added) > len(its):
		return p.withProposal(c, refuse(Lifecycle, place, "its lifecycle is not the module's"))
	case p.AllowChanges || c.member != nil:
		c.changes = append(c.changes, Difference{c.Address(), place, lacks})
	default:
		return refuse(Lifecycle, place, "%s; add that to the resource if you want it", lacks)
	}
	return nil
}

// withProposal adds the blueprint of one resource that has the candidate's lifecycle, unless that reads other blocks.
func (p *planner) withProposal(c *candidate, refusal *Refusal) *Refusal {
	lifecycle := lifecycleBlocks(c.Syntax)[0]
	readsOthers := slices.ContainsFunc(slices.Concat(p.UsesIn[c.Address()], p.BoundUses[c.Syntax]), func(u *refs.Use) bool {
		return lifecycle.Range().ContainsOffset(u.Expr.SrcRange.Start.Byte) && u.Expr.Traversal.RootName() != "self"
	})
	if c.member != nil || readsOthers || enabledArgument(c.Syntax) != nil {
		return refusal
	}
	name := strings.TrimPrefix(c.Type, c.module.Provider.LocalName()+"_") + "_" + c.Name
	body := strings.ReplaceAll(withBarePaths(c.File.Bytes, lifecycle), "\r\n", "\n")
	if c.module.NeedsProviderArgument() {
		body = "provider = " + c.module.Provider.LocalName() + "\n\n" + body
	}
	refusal.Blueprint = &Proposal{name, path.Join("blueprints", name, "main.tf"), edit.Format(fmt.Sprintf("resource %q %q {\n%s\n}\n", c.Type, model.Label, body))}
	refusal.Config = fmt.Sprintf("blueprint %q {}\n", name)
	if closed := closedArguments(c.Syntax.Body, c.module.Fields, ""); closed != nil {
		refusal.Config = fmt.Sprintf("blueprint %q {\n  expose = [%s]\n}\n", name, strings.Join(slices.Compact(closed), ", "))
	}
	refusal.Detail += "; add this blueprint, and run adopt --into " + name + " " + c.Address()
	if c.module.Lifecycle.IsSet() {
		refusal.Detail += ", with --allow-changes if it is to gain the house rules' lifecycle too"
	}
	return refusal
}

// withBarePaths gives the text of a lifecycle block without the deprecated quotes in ignore_changes, which a blueprint may not have.
func withBarePaths(src []byte, lifecycle *hclsyntax.Block) string {
	var edits []edit.Edit
	if ignored := lifecycle.Body.Attributes["ignore_changes"]; ignored != nil {
		items, _ := hcl.ExprList(ignored.Expr)
		for _, item := range items {
			if path := tfexpr.String(item); path != "" {
				edits = append(edits, edit.Replace(item.Range(), path))
			}
		}
	}
	return edit.Apply(src, lifecycle.Range().Start.Byte, lifecycle.Range().End.Byte, edits)
}

// closedArguments quotes the paths that a body sets, and that a blueprint opens only if expose names them.
func closedArguments(body *hclsyntax.Body, fields []*model.Field, above string) (paths []string) {
	for _, item := range edit.Items(body) {
		name, _ := nameOf(item)
		field := model.Find(fields, name)
		if field != nil && (field.Deprecated || above == "" && (name == "id" || name == "tags_all")) {
			paths = append(paths, tfexpr.Quote(above+name))
		}
		if block, isBlock := item.(*hclsyntax.Block); isBlock && field != nil && tfexpr.BlockContent(block) != nil {
			paths = append(paths, closedArguments(tfexpr.BlockContent(block), field.Fields, above+name+".")...)
		}
	}
	return paths
}

func lifecycleBlocks(resource *hclsyntax.Block) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(resource.Body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != "lifecycle" })
}

// lifecycleOf gives an empty body if the resource has no such block.
func lifecycleOf(resource *hclsyntax.Block) *hclsyntax.Body {
	if blocks := lifecycleBlocks(resource); len(blocks) > 0 {
		return blocks[0].Body
	}
	return &hclsyntax.Body{}
}

// enabledArgument gives OpenTofu's `lifecycle { enabled }`, which a call can have too, or nil.
func enabledArgument(resource *hclsyntax.Block) *hclsyntax.Attribute {
	return lifecycleOf(resource).Attributes["enabled"]
}

// readSetting reports whether tfmodgen.hcl could say the same.
func readSetting(attribute *hclsyntax.Attribute, lifecycle *model.Lifecycle) bool {
	flag, isFlag := map[string]*bool{"create_before_destroy": &lifecycle.CreateBeforeDestroy, "prevent_destroy": &lifecycle.PreventDestroy}[attribute.Name]
	if isFlag {
		v, _ := tfexpr.Evaluate(attribute.Expr, nil)
		*flag = v.RawEquals(cty.True) || v.RawEquals(cty.StringVal("true"))
		return *flag || v.RawEquals(cty.False) || v.RawEquals(cty.StringVal("false"))
	}
	if attribute.Name != "ignore_changes" {
		return false
	}
	if lifecycle.IgnoreAllChanges = hcl.ExprAsKeyword(attribute.Expr) == "all"; lifecycle.IgnoreAllChanges {
		return true
	}
	items, diags := hcl.ExprList(attribute.Expr)
	for _, item := range items {
		path, more := hcl.AbsTraversalForExpr(item)
		// The quoted form of Terraform 0.11.
		if text := tfexpr.String(item); more.HasErrors() && text != "" {
			path, more = hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		}
		diags, lifecycle.IgnoreChanges = append(diags, more...), append(lifecycle.IgnoreChanges, path)
	}
	return !diags.HasErrors()
}

// settings spells a lifecycle in one way, whatever its order was.
func settings(lifecycle model.Lifecycle) []string {
	var lines, ignored []string
	if lifecycle.CreateBeforeDestroy {
		lines = append(lines, "create_before_destroy = true")
	}
	if lifecycle.PreventDestroy {
		lines = append(lines, "prevent_destroy = true")
	}
	for _, path := range lifecycle.IgnoreChanges {
		ignored = append(ignored, string(hclwrite.TokensForTraversal(path).Bytes()))
	}
	slices.Sort(ignored)
	if lifecycle.IgnoreAllChanges {
		lines = append(lines, "ignore_changes = all")
	} else if len(ignored) > 0 {
		lines = append(lines, "ignore_changes = ["+strings.Join(slices.Compact(ignored), ", ")+"]")
	}
	return lines
}
