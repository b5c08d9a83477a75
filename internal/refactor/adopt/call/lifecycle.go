package call

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// CheckLifecycle compares the resource's lifecycle with the module's, since a call cannot pass one.
func (w *Writer) CheckLifecycle() {
	syntax := w.resource.Syntax
	for _, block := range syntax.Body.Blocks {
		if block.Type == "provisioner" || block.Type == "connection" {
			w.Refuse(Provisioner, block.DefRange(), "a module call cannot have a %s block", block.Type)
			return
		}
	}
	var own model.Lifecycle
	place := w.resource.DefRange
	if block := lifecycleBlock(syntax); block != nil {
		place = block.DefRange()
	}
	for _, item := range edit.Items(LifecycleOf(syntax)) {
		name, isBlock := nameOf(item)
		// A blueprint can have conditions and triggers. They are compared later, as its arguments are.
		if w.mode == InBlueprint && (isBlock || name == "replace_triggered_by") || name == "enabled" {
			continue
		}
		if isBlock || !ReadSetting(item.(*hclsyntax.Attribute), &own) {
			w.Refuse(Lifecycle, item.Range(), "a module cannot have this %s", name)
			w.proposeBlueprint()
			return
		}
	}
	mine, its := settings(own), settings(w.module.Primary.Lifecycle)
	added := slices.DeleteFunc(slices.Clone(its), func(setting string) bool { return slices.Contains(mine, setting) })
	losesSetting := len(mine)+len(added) > len(its)
	switch lacks := fmt.Sprintf("the module has a lifecycle that it lacks (%s)", strings.Join(added, ", ")); {
	case slices.Equal(mine, its):
	case losesSetting && w.mode == InBlueprint:
		w.Refuse(Lifecycle, place, "the blueprint lacks its lifecycle (%s)", strings.Join(mine, ", "))
	case losesSetting:
		w.Refuse(Lifecycle, place, "its lifecycle is not the module's")
		w.proposeBlueprint()
	case w.mode == Exact:
		w.Refuse(Lifecycle, place, "%s; add that to the resource if you want it", lacks)
	default:
		w.Differ(place, lacks)
	}
}

// proposeBlueprint adds a way out to the refusal: a blueprint of one resource, which has this one's lifecycle. There is
// none if the lifecycle reads other blocks.
func (w *Writer) proposeBlueprint() {
	resource, refusal := w.resource, w.Refusal
	lifecycle := lifecycleBlock(resource.Syntax)
	uses := slices.Concat(w.dir.UsesIn[resource.Address()], w.dir.BoundUses[resource.Syntax])
	readsOthers := slices.ContainsFunc(uses, func(u *refs.Use) bool {
		return lifecycle.Range().ContainsOffset(u.Expr.SrcRange.Start.Byte) && u.Expr.Traversal.RootName() != "self"
	})
	if w.mode == InBlueprint || readsOthers || EnabledArgument(resource.Syntax) != nil {
		return
	}
	provider := w.module.Primary.Provider.LocalName()
	name := strings.TrimPrefix(resource.Type, provider+"_") + "_" + resource.Name
	body := strings.ReplaceAll(withBarePaths(resource.File.Bytes, lifecycle), "\r\n", "\n")
	if w.module.Primary.NeedsProviderArgument() {
		body = "provider = " + provider + "\n\n" + body
	}
	code := edit.Format(fmt.Sprintf("resource %q %q {\n%s\n}\n", resource.Type, model.Label, body))
	refusal.Blueprint = &refactor.Proposal{Name: name, Path: path.Join("blueprints", name, "main.tf"), Code: code}
	refusal.Config = fmt.Sprintf("blueprint %q {}\n", name)
	if closed := slices.Compact(closedArguments(resource.Syntax.Body, w.module.Primary.Fields, "")); closed != nil {
		refusal.Config = fmt.Sprintf("blueprint %q {\n  expose = [%s]\n}\n", name, strings.Join(closed, ", "))
	}
	refusal.Detail += "; add this blueprint, and run adopt --into " + name + " " + resource.Address()
	if w.module.Primary.Lifecycle.IsSet() {
		refusal.Detail += ", with --allow-changes if it is to gain the house rules' lifecycle too"
	}
}

// withBarePaths gives a lifecycle block's text with no quotes in ignore_changes, since gen refuses that old form.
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

func lifecycleBlock(resource *hclsyntax.Block) *hclsyntax.Block {
	for _, block := range resource.Body.Blocks {
		if block.Type == "lifecycle" {
			return block
		}
	}
	return nil
}

// LifecycleOf gives an empty body if the resource has no such block.
func LifecycleOf(resource *hclsyntax.Block) *hclsyntax.Body {
	if block := lifecycleBlock(resource); block != nil {
		return block.Body
	}
	return &hclsyntax.Body{}
}

// EnabledArgument gives OpenTofu's `lifecycle { enabled }`, which a call can have too, or nil.
func EnabledArgument(resource *hclsyntax.Block) *hclsyntax.Attribute {
	return LifecycleOf(resource).Attributes["enabled"]
}

// ReadSetting adds one argument of a lifecycle block to lifecycle. It reports false if a house rule could not say that.
func ReadSetting(attribute *hclsyntax.Attribute, lifecycle *model.Lifecycle) bool {
	flags := map[string]*bool{
		"create_before_destroy": &lifecycle.CreateBeforeDestroy, "prevent_destroy": &lifecycle.PreventDestroy,
	}
	if flag := flags[attribute.Name]; flag != nil {
		v, _ := tfexpr.Evaluate(attribute.Expr, nil)
		*flag = v.RawEquals(cty.True) || v.RawEquals(cty.StringVal("true"))
		return *flag || v.RawEquals(cty.False) || v.RawEquals(cty.StringVal("false"))
	}
	if attribute.Name != "ignore_changes" {
		return false
	}
	if hcl.ExprAsKeyword(attribute.Expr) == "all" {
		lifecycle.IgnoreAllChanges = true
		return true
	}
	items, diags := hcl.ExprList(attribute.Expr)
	for _, item := range items {
		path, more := hcl.AbsTraversalForExpr(item)
		// The quoted form of Terraform 0.11.
		if text := tfexpr.String(item); more.HasErrors() && text != "" {
			path, more = hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		}
		diags = append(diags, more...)
		lifecycle.IgnoreChanges = append(lifecycle.IgnoreChanges, path)
	}
	return !diags.HasErrors()
}

// settings lists a lifecycle's arguments in a fixed order, so that two lifecycles can be compared.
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
