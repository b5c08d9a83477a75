package diff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

type comparison struct {
	changes []*Change
	// reworded is set if the modules' text differs where their interface does not.
	reworded bool
}

// Compare lists what changes for callers when the modules before are replaced by those after. Modules pair by folder.
func Compare(ctx context.Context, before, after []*model.Module, blueprints []BlueprintPair) (*Report, error) {
	c := &comparison{}
	pair(before, after, (*model.Module).Dir, func(_ string, old, now *model.Module) {
		switch {
		case old == nil:
			c.add(place{module: now, part: Module}, nil, Added, false, "added")
		case now == nil:
			c.add(place{module: old, part: Module}, nil, Removed, true, "removed")
		default:
			c.module(old, now)
		}
	})
	report := &Report{}
	for _, blueprint := range blueprints {
		if err := c.blueprint(ctx, blueprint); err != nil {
			return nil, err
		}
		report.blueprints = append(report.blueprints, blueprint.Name)
	}
	sortChanges(c.changes)
	report.Changes, report.Bump = c.changes, c.bump()
	return report, ctx.Err()
}

// bump goes by the interfaces: a blueprint's own code can often be mended without callers noticing.
func (c *comparison) bump() Bump {
	visible := slices.DeleteFunc(slices.Clone(c.changes), func(change *Change) bool { return change.Part == Code })
	switch {
	case slices.ContainsFunc(visible, func(change *Change) bool { return change.Breaking }):
		return Major
	case len(visible) > 0:
		return Minor
	case c.reworded || len(c.changes) > 0:
		return Patch
	}
	return None
}

// pair calls visit once for each name, with nil for the side that lacks it.
func pair[Item any](before, after []*Item, nameOf func(*Item) string, visit func(name string, old, now *Item)) {
	unpaired := make(map[string]*Item, len(after))
	for _, now := range after {
		unpaired[nameOf(now)] = now
	}
	for _, old := range before {
		name := nameOf(old)
		visit(name, old, unpaired[name])
		delete(unpaired, name)
	}
	for _, now := range after {
		if name := nameOf(now); unpaired[name] != nil {
			visit(name, nil, now)
		}
	}
}

func fieldName(field *model.Field) string { return field.Name }

func (c *comparison) add(at place, after *model.Field, effect Effect, breaking bool, message string) {
	kind := at.module.Kind
	if at.module.Blueprint != nil {
		kind = BlueprintKind
	}
	c.changes = append(c.changes, &Change{
		Module: at.module.Dir(), Kind: kind, Type: at.module.Name(), Part: at.part, Path: strings.Join(at.names, "."),
		Effect: effect, Breaking: breaking, Message: message, at: at, after: after,
	})
}

func (c *comparison) module(old, now *model.Module) {
	at := place{module: old, part: Module}
	c.docs(at, old.Docs, now.Docs)
	c.reworded = c.reworded || !slices.EqualFunc(old.Requirements(), now.Requirements(), func(a, b model.Requirement) bool { return a.Constraint == b.Constraint })
	if version.Must(version.NewVersion(now.RequiredVersion)).GreaterThan(version.Must(version.NewVersion(old.RequiredVersion))) {
		message := fmt.Sprintf("needs Terraform %s, was %s", now.RequiredVersion, old.RequiredVersion)
		// With min_terraform, the library has said that its callers have that version.
		breaking := now.Provider.MinTerraform == nil
		if breaking {
			message += "; min_terraform in tfmodgen.hcl says which version callers have"
		}
		c.add(at, nil, TerraformVersion, breaking, message)
	}
	c.variables(old, now)
	c.outputs(old, now)
}

func (c *comparison) docs(at place, old, now schema.Docs) {
	c.reworded = c.reworded || old != now
	if now.Deprecated && !old.Deprecated {
		c.add(at, nil, NowDeprecated, false, strings.TrimSuffix("deprecated: "+strings.Join(strings.Fields(now.DeprecationMessage), " "), ": "))
	}
}
