package diff

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

type comparison struct {
	changes, constraints []*Change
	// reworded is set if the modules' text differs where their interface does not.
	reworded bool
}

// Compare lists what changes for callers when the modules before are replaced by those after. Modules pair by folder.
func Compare(ctx context.Context, before, after []*model.Module, blueprints []BlueprintPair) (*Report, error) {
	c := &comparison{}
	pair(before, after, (*model.Module).Dir, func(_ string, old, now *model.Module) {
		switch {
		case old == nil:
			c.add(wholeOf(now, Module), nil, Added, false, "added")
		case now == nil:
			c.moduleRemoved(wholeOf(old, Module), old.Primary.Docs)
		default:
			c.module(old, now)
		}
	})
	var folders []string
	for _, blueprint := range blueprints {
		if err := c.blueprint(ctx, blueprint); err != nil {
			return nil, err
		}
		folders = append(folders, blueprint.Name)
	}
	return c.report(folders), ctx.Err()
}

func (c *comparison) report(folders []string) *Report {
	sortChanges(c.changes)
	return &Report{Changes: c.changes, Bump: c.bump(), folders: folders, constraints: c.constraints}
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

func (c *comparison) add(at place, after *model.Field, effect Effect, breaking bool, message string) *Change {
	change := &Change{
		Module: at.module.dir, Kind: at.module.kind, Type: at.module.name, Part: at.part, Path: strings.Join(at.names, "."),
		Effect: effect, Breaking: breaking, Message: message, at: at, after: after,
	}
	c.changes = append(c.changes, change)
	return change
}

func (c *comparison) module(old, now *model.Module) {
	at := wholeOf(old, Module)
	c.docs(at, old.Primary.Docs, now.Primary.Docs)
	c.providers(at.module, old.Requirements(), now.Requirements())
	oldest := func(m *model.Module) *version.Version { return version.Must(version.NewVersion(m.RequiredVersion)) }
	// With min_terraform, the library has said that its callers have that version.
	c.terraformVersion(at, oldest(old), oldest(now), now.Primary.Provider.MinTerraform != nil)
	c.variables(old, now)
	c.outputs(old, now)
}

func (c *comparison) terraformVersion(at place, old, now *version.Version, callersHaveIt bool) {
	if !now.GreaterThan(old) {
		return
	}
	short := func(v *version.Version) string { return strings.TrimSuffix(v.String(), ".0") }
	message := fmt.Sprintf("needs Terraform %s, was %s", short(now), short(old))
	if !callersHaveIt && at.module.kind != HandWrittenKind {
		message += "; min_terraform in tfmodgen.hcl says which version callers have"
	}
	c.add(at, nil, TerraformVersion, !callersHaveIt, message)
}

func (c *comparison) docs(at place, old, now schema.Docs) {
	c.reworded = c.reworded || old != now
	if now.Deprecated && !old.Deprecated {
		message := strings.TrimSuffix("deprecated: "+strings.Join(strings.Fields(now.DeprecationMessage), " "), ": ")
		c.add(at, nil, NowDeprecated, false, message).nameSuccessor(now.DeprecationMessage)
	}
}

func (c *comparison) moduleRemoved(at place, old schema.Docs) {
	c.add(at, nil, Removed, true, "removed").nameSuccessor(old.DeprecationMessage)
}

var typeName = regexp.MustCompile(`[a-z0-9]+(_[a-z0-9*]+)+`)

// nameSuccessor takes the one other type of the same provider that a module's deprecation message names.
func (c *Change) nameSuccessor(deprecation string) {
	provider, _, _ := strings.Cut(c.Type, "_")
	others := slices.DeleteFunc(typeName.FindAllString(deprecation, -1), func(name string) bool {
		return name == c.Type || !strings.HasPrefix(name, provider+"_")
	})
	others = slices.Compact(others)
	if c.Part == Module && c.Kind == schema.Resource && len(others) == 1 && !strings.Contains(others[0], "*") {
		c.To = others[0]
		c.Message += fmt.Sprintf(" (tfmodgen upgrade --replace %s=%s)", c.Type, c.To)
	}
}
