package diff

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk"
)

// BlueprintPair is one blueprint, built on each side without the parts that do not fit that side.
type BlueprintPair struct {
	Name string
	// Before or After is nil if the primary does not fit.
	Before, After *model.Module
	// Refusals is what gen will say after the upgrade.
	Refusals hcl.Diagnostics
}

// Place is a line of a blueprint, or of its block in the configuration.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Certain is false where the outcome depends on something that cannot be read statically.
	Certain bool `json:"certain"`
}

func (h hit) asPlace() Place {
	return Place{filepath.ToSlash(h.place.Filename), h.place.Start.Line, h.place.Start.Column, h.certain}
}

// ownCode finds what an upgrade does to the code of one blueprint.
type ownCode struct {
	name    string
	code    *calls.Code
	changes []*Change
}

func (c *comparison) blueprint(ctx context.Context, blueprint BlueprintPair) error {
	o := &ownCode{name: blueprint.Name}
	for _, refusal := range blueprint.Refusals {
		var hits []hit
		if refusal.Subject != nil {
			hits = []hit{{*refusal.Subject, true}}
		}
		o.add("", &Change{Effect: Refused, Breaking: true, Message: refusal.Summary + ": " + refusal.Detail}, hits)
	}
	switch {
	case blueprint.After == nil:
		c.changes = append(c.changes, &Change{
			Module: o.name, Kind: BlueprintKind, Type: o.name, Part: Module, Effect: Refused, Breaking: true,
			Message: "its inputs and outputs cannot be compared until its primary resource is fixed",
		})
	case blueprint.Before == nil:
		c.add(wholeOf(blueprint.After, Module), nil, Added, false, "added")
	default:
		c.module(blueprint.Before, blueprint.After)
		if err := o.resources(ctx, blueprint.Before, blueprint.After); err != nil {
			return err
		}
	}
	c.changes = append(c.changes, o.changes...)
	return nil
}

// add leaves out the places that a refusal names already. With none left, there is no change.
func (o *ownCode) add(path string, change *Change, hits []hit) {
	var places []Place
	for _, hit := range hits {
		isRefused := func(other *Change) bool {
			return other.Effect == Refused && slices.Contains(other.Places, hit.asPlace())
		}
		if change.Effect == Refused || !slices.ContainsFunc(o.changes, isRefused) {
			places = append(places, hit.asPlace())
		}
	}
	if len(places) == 0 && change.Effect != Refused {
		return
	}
	slices.SortFunc(places, comparePlaces)
	o.changes = append(o.changes, &Change{
		Module: o.name, Kind: BlueprintKind, Type: o.name, Part: Code, Path: strings.Trim(path+"."+change.Path, "."),
		Effect: change.Effect, Breaking: change.Breaking, Message: change.Message, Places: slices.Compact(places),
	})
}

// resources finds what gen lets through and a plan may not: values of the wrong type, and reads of the wrong shape.
func (o *ownCode) resources(ctx context.Context, before, after *model.Module) error {
	o.code = calls.ReadCode(ctx, before.Blueprint.Code)
	remaining := slices.Concat(after.Resources, after.Blueprint.DataSources)
	for _, resource := range slices.Concat(before.Resources, before.Blueprint.DataSources) {
		address := resource.Reference()
		i := slices.IndexFunc(remaining, func(other *model.Resource) bool { return other.Reference() == address })
		if i < 0 {
			continue
		}
		// The blueprint's own fields have lost what the schema says of those that it writes.
		old, err := walk.ReadResource(resource.Target)
		if err != nil {
			return err
		}
		now, err := walk.ReadResource(remaining[i].Target)
		if err != nil {
			return err
		}
		root := wholeOf(&model.Module{Primary: old}, Code)
		o.addEach(address, func(c *comparison) { c.docs(root, old.Docs, now.Docs) }, func(*Change) []hit {
			return []hit{{resource.Written.DefRange, true}}
		})
		o.body(root, address, resource.Written.Syntax.Body, old.Fields, now.Fields)
		reader := use{Call: &calls.Call{Reads: o.code.Reads[address], Repeated: resource.Instances != model.One}}
		o.addEach(address, func(c *comparison) { c.outputFields(root, old.Fields, now.Fields) }, reader.outputHits)
	}
	return nil
}

// addEach runs a comparison of its own, and keeps the breaking changes and deprecations that the code meets.
func (o *ownCode) addEach(path string, compare func(*comparison), hitsOf func(*Change) []hit) {
	var c comparison
	compare(&c)
	for _, change := range c.changes {
		if change.Breaking || change.Effect == NowDeprecated {
			o.add(path, change, hitsOf(change))
		}
	}
}

// body passes over what the new schema lacks, which gen refuses.
func (o *ownCode) body(root place, path string, body *hclsyntax.Body, old, now []*model.Field) {
	pair(old, now, fieldName, func(name string, before, after *model.Field) {
		if before == nil || after == nil {
			return
		}
		at := root.into(name, before)
		if attribute := body.Attributes[name]; attribute != nil {
			writer := use{Call: o.code.Argument(attribute.AsHCLAttribute())}
			o.addEach(path, func(c *comparison) {
				c.input(at, variablePair{&model.Variable{}, &model.Variable{}}, before,
					after)
			}, writer.inputHits)
		}
		var blocks []hit
		plain := 0
		for _, block := range body.Blocks {
			if content := tfexpr.BlockContent(block); tfexpr.BlockName(block) == name && content != nil {
				o.body(root, path+"."+name, content, before.Fields, after.Fields)
				if blocks = append(blocks, hit{block.DefRange(), true}); block.Type == name {
					plain++
				}
			}
		}
		o.addEach(path, func(c *comparison) { c.docs(at, before.Docs, after.Docs) }, func(*Change) []hit { return blocks })
		if most := after.MaxItems; most > 0 && most != before.MaxItems && (plain > most || plain < len(blocks)) {
			o.add(path, &Change{Path: name, Effect: LimitsTightened, Breaking: true,
				Message: fmt.Sprintf("now takes at most %d", most)},
				[]hit{{blocks[len(blocks)-1].place, plain > most}})
		}
	})
}
