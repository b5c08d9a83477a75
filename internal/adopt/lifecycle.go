package adopt

import (
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/rewrite"
	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// checkLifecycle wants the module's lifecycle to be just that of the resource, since a call can pass none.
func (p *planner) checkLifecycle(c *candidate) *Refusal {
	var own model.Lifecycle
	place := c.DefRange
	for _, block := range c.Syntax.Body.Blocks {
		switch block.Type {
		case "provisioner", "connection":
			return refuse(Provisioner, block.DefRange(), "a module call cannot have a %s block", block.Type)
		case "lifecycle":
			place = block.DefRange()
			for _, item := range rewrite.Items(block.Body) {
				if attribute, ok := item.(*hclsyntax.Attribute); !ok || attribute.Name != "enabled" && !readSetting(attribute, &own) {
					name, _ := nameOf(item)
					return refuse(Lifecycle, item.Range(), "a module cannot have this %s", name)
				}
			}
		}
	}
	mine, its := settings(own), settings(c.module.Lifecycle)
	if slices.Equal(mine, its) {
		return nil
	}
	if len(mine) == 0 {
		return refuse(Lifecycle, place, "the module has a lifecycle that it lacks (%s); add that to the resource if you want it", strings.Join(its, ", "))
	}
	refusal := refuse(Lifecycle, place, "its lifecycle is not the module's; with this in tfmodgen.hcl, every %s of the library has it", c.Type)
	// A later module block amends an earlier one, so what the module has too much must be turned off.
	for _, off := range []string{"create_before_destroy = false", "prevent_destroy = false", "ignore_changes = []"} {
		name, _, _ := strings.Cut(off, " ")
		sets := func(setting string) bool { return strings.HasPrefix(setting, name) }
		if slices.ContainsFunc(its, sets) && !slices.ContainsFunc(mine, sets) {
			mine = append(mine, off)
		}
	}
	refusal.Config = rewrite.Format(fmt.Sprintf("module %q {\nlifecycle {\n%s\n}\n}\n", c.Type, strings.Join(mine, "\n")))
	return refusal
}

// enabledArgument gives OpenTofu's `lifecycle { enabled }`, which a call can have too, or nil.
func enabledArgument(resource *hclsyntax.Block) *hclsyntax.Attribute {
	for _, block := range resource.Body.Blocks {
		if enabled := block.Body.Attributes["enabled"]; block.Type == "lifecycle" && enabled != nil {
			return enabled
		}
	}
	return nil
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
