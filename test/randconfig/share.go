package randconfig

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// This file restates what `share` does, for attributes at the top level.

// Shared lists the names in `share`.
func (b Blueprint) Shared() []string { return b.shared }

// canShare reports whether one of the primary's arguments has a plain value, which at least one member would take,
// and which has the same type wherever a member has its name.
func (b Blueprint) canShare(c choice) bool {
	isInput := c.giver == passed || c.giver == read
	if !isInput || c.hasDefault || !isShareable(c.attribute) || !isLiteral(c.value) ||
		variableName(b.resources[0].typ, c.name) != c.name {
		return false
	}
	isTaken := false
	for _, r := range b.resources[1:] {
		takes := r.call == nil || len(r.call.reached([]member{c.member})) > 0
		if r.call != nil {
			r = r.call.blueprint.resources[0]
		}
		theirs := r.typ.Block.Attributes[c.name]
		switch {
		case r.typ.Block.NestedBlocks[c.name] != nil:
			return false
		case theirs == nil || !theirs.Required && !theirs.Optional:
		case !isShareable(theirs) || !theirs.AttributeType.Equals(c.attribute.AttributeType):
			return false
		default:
			isTaken = isTaken || takes && r.follows(c.member) && b.rules.of(r.typ)[c.name] != constantRule
		}
	}
	return isTaken
}

func isShareable(a *tfjson.SchemaAttribute) bool {
	if a == nil || a.AttributeNestedType != nil || a.Sensitive || a.WriteOnly || a.Deprecated {
		return false
	}
	return a.AttributeType.IsPrimitiveType() ||
		a.AttributeType.IsCollectionType() && a.AttributeType.ElementType().IsPrimitiveType()
}

// choiceOf takes an argument that the configuration leaves out for one that is passed.
func (r blueprintResource) choiceOf(name string) choice {
	if i := slices.IndexFunc(r.choices, func(c choice) bool { return c.name == name }); i >= 0 {
		return r.choices[i]
	}
	return choice{}
}

// follows reports whether a block takes a shared value. A written map takes its entries.
func (r blueprintResource) follows(shared member) bool {
	theirs := r.typ.Block.Attributes[shared.name]
	if theirs == nil || !theirs.Required && !theirs.Optional {
		return false
	}
	c := r.choiceOf(shared.name)
	if c.giver == written {
		return theirs.AttributeType.IsMapType() && c.value.text != null().text
	}
	return c.giver != ruled && c.giver != typed && !c.hasDefault
}

// reached keeps the shared values that the called module has a variable for, and that the call leaves room for.
func (c *blueprintCall) reached(shared []member) []member {
	primary := c.blueprint.resources[0]
	return slices.DeleteFunc(slices.Clone(shared), func(m member) bool {
		theirs := primary.choiceOf(m.name)
		return theirs.giver == written || theirs.newName != "" ||
			c.blueprint.rules.of(primary.typ)[m.name] == constantRule ||
			slices.Contains(c.written, m.name) && !m.attribute.AttributeType.IsMapType()
	})
}

// withShared is the body that a person would write to give a block the shared values.
func (r blueprintResource) withShared(body *value, shared []member) *value {
	result := &value{form: object, members: slices.Clone(body.members)}
	for _, m := range shared {
		i := slices.IndexFunc(result.members, func(own member) bool { return own.name == m.name })
		switch {
		case !r.follows(m):
		case i < 0:
			result.members = append(result.members, m)
		case result.members[i].value.text == null().text:
			result.members[i] = m
		case m.attribute.AttributeType.IsMapType():
			var both strings.Builder
			writeExpression(&both, &value{form: sequence, members: []member{m, result.members[i]}})
			result.members[i].value = &value{text: "merge(" + strings.Trim(both.String(), "[]") + ")"}
		}
	}
	return result
}

// Placed makes the blueprint write where its primary lives, so that the members do not follow it there.
func (b Blueprint) Placed() Blueprint {
	placement := strings.Fields("region zone location project project_id subscription_id metadata")
	b.resources = slices.Clone(b.resources)
	primary := &b.resources[0]
	primary.choices = slices.Clone(primary.choices)
	for i, c := range primary.choices {
		if b.Name != "" && c.giver != ruled && slices.Contains(placement, c.name) &&
			(c.block == nil || len(c.value.members) > 0) {
			primary.choices[i] = choice{member: c.member, giver: written}
		}
	}
	return b
}
