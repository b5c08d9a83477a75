package learn

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/terraform/tfexpr"
)

// mockRepair looks for a mock value that the argument which reads it accepts. Terraform leaves a resource's computed
// attributes unknown in a mocked plan, but OpenTofu shows them to the provider. A raw block serves for both.
type mockRepair struct {
	*repair
	blueprint *model.Module
	// key is the attribute's in the hints, and argument the dotted path that reads it.
	key, argument string
	mocked        cty.Value
}

// learnMocks stores the values for the blueprints among the modules.
func (c *composer) learnMocks(ctx context.Context, modules []*model.Module) error {
	byLearner := map[*learner][]*mockRepair{}
	for _, module := range modules {
		for _, resource := range module.Resources {
			repairs, err := c.mockRepairs(module, resource)
			if err != nil {
				return err
			}
			byLearner[c.learners[resource.Provider]] = append(byLearner[c.learners[resource.Provider]], repairs...)
		}
	}
	for _, provider := range c.providers {
		if repairs := byLearner[c.learners[provider]]; len(repairs) > 0 {
			if err := c.repairMocks(ctx, c.learners[provider], repairs); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *composer) repairMocks(ctx context.Context, l *learner, repairs []*mockRepair) error {
	workspace, err := l.install(ctx)
	if err != nil {
		return err
	}
	defer workspace.Close()
	err = inRounds(ctx, newProber(ctx, workspace).ask, repairs, func(round, open int) error {
		c.Status(fmt.Sprintf("Trying mock values on %s: round %d, %d left", l.provider.Address, round, open))
		return nil
	})
	if err != nil {
		return err
	}
	for _, r := range repairs {
		value := r.best.values[r.argument]
		if model.IsPresent(value) && value.Type() == cty.String && !value.RawEquals(r.mocked) {
			facts := c.factsOf(r.blueprint)
			if facts.Mocks == nil {
				facts.Mocks = map[string]string{}
			}
			facts.Mocks[r.key] = value.AsString()
		}
	}
	return nil
}

// mockRepairs makes one for each argument of the resource that is no more than a reference to a mocked attribute.
func (c *composer) mockRepairs(module *model.Module, resource *model.Resource) (repairs []*mockRepair, err error) {
	model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
		if key, mocked := mockReadBy(module, field); key != "" {
			repairs = append(repairs, &mockRepair{blueprint: module, key: key, argument: path.String(), mocked: mocked})
		}
		return field.IsOpened()
	})
	if len(repairs) == 0 {
		return nil, nil
	}
	raw, err := c.learners[resource.Provider].build(resource.Target, nil)
	if err != nil {
		return nil, err
	}
	for _, r := range repairs {
		facts, start := raw.Primary.Hints().Clone(), hints.Values{}
		maps.Copy(start, facts.Example)
		// The learned example may have another input of this one's group.
		for _, group := range facts.Groups {
			for _, other := range group.Of {
				if group.Rule != hints.AtLeastOne && slices.Contains(group.Of, r.argument) {
					start[other] = cty.NullVal(cty.DynamicPseudoType)
				}
			}
		}
		start[r.argument] = r.mocked
		r.repair = newRepair(raw, facts, start)
	}
	return repairs, nil
}

// mockReadBy gives "" unless the field is written as TYPE.LABEL.ATTRIBUTE, with or without an index.
func mockReadBy(module *model.Module, field *model.Field) (key string, mocked cty.Value) {
	written := field.Binding.Written
	if written == nil || written.Expr == nil || field.Type != cty.String {
		return "", cty.NilVal
	}
	text := written.String()
	attribute := text[strings.LastIndexByte(text, '.')+1:]
	if !tfexpr.IsIdentifier(attribute) {
		return "", cty.NilVal
	}
	for _, mock := range module.Mocks {
		prefix := strings.TrimSuffix(mock.Resource.Reference(), mock.Resource.Label)
		if strings.HasPrefix(text, prefix) && mock.Defaults.Type().HasAttribute(attribute) {
			return mock.Resource.MockKey(attribute), mock.Defaults.GetAttr(attribute)
		}
	}
	return "", cty.NilVal
}
