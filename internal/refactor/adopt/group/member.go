package group

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/unify"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Member is a block of the user's in a role of a blueprint.
type Member struct {
	Resource *load.Resource
	// Group is nil until all the members are found.
	Group *Group

	blueprint *Blueprint
	role      *role
	form      form
	// repetition is the block's own count or for_each, or nil.
	repetition *hcl.Attribute
	// overPrimary is set for `for_each = PRIMARY`. Its each.value is an instance of the primary, whereas in the call
	// each.value is an element of what the primary iterates over.
	overPrimary bool
	// condition is the TEST of a conditional member, which exists if that has the value existsIf.
	condition hclsyntax.Expression
	existsIf  bool
	reading   *reading
	// further holds, for a field whose blocks the blueprint writes, how many of the last ones are the caller's own.
	further map[*model.Field]int
	// refusal is an obstacle that does not depend on the other members.
	refusal *refactor.Refusal
}

// form says how a member's instances become the role's.
type form uint8

const (
	// single has one instance for each instance of the call.
	single form = iota
	// entry is single too, and becomes one key of the role's for_each.
	entry
	// conditional has count = TEST ? 1 : 0, and the role's variable is null where that is 0.
	conditional
	// mapped has a for_each, from which the call makes the role's map.
	mapped
	// repeated has the same count or for_each that the blueprint writes.
	repeated
)

// KeepsKeys reports whether the member's instance keys stay on the resource. Otherwise they become those of the call.
func (m *Member) KeepsKeys() bool { return m.form >= conditional }

// IsPrimary reports whether the call takes the place of this member's block.
func (m *Member) IsPrimary() bool { return m.Group.Resources[0] == m }

// Module gives the blueprint's module as if the member's role were its only resource.
func (m *Member) Module() *model.Module { return m.role.view }

func (m *Member) code(expr hcl.Expression) tfexpr.Code {
	return tfexpr.Code{Expr: expr.(hclsyntax.Expression), File: m.Resource.File.Bytes}
}

// newMember checks all that does not depend on the other members. For the primary itself, primary is nil.
func (s *search) newMember(b *Blueprint, r *role, resource *load.Resource, primary *Member) *Member {
	m := &Member{Resource: resource, blueprint: b, role: r, form: single, repetition: refs.Repetition(&resource.Block)}
	if primary != nil {
		m.refusal = m.chooseForm(s.options.Dir, primary)
	}
	m.reading = s.options.read(m, nil)
	m.refusal = cmp.Or(m.refusal, m.reading.writer.Refusal)
	if m.refusal == nil && r.isManaged() {
		m.refusal = s.options.CheckMove(m)
	}
	return m
}

func (m *Member) chooseForm(dir *refs.Module, primary *Member) *refactor.Refusal {
	own, onCall, written := m.repetition, primary.repetition, m.role.repetition
	if m.role.isKeyed() {
		m.form = entry
	}
	switch {
	case own == nil && (onCall == nil || !m.role.isManaged()):
	case onCall != nil:
		if own == nil || !m.repeatsWith(dir, primary) {
			return refactor.Refuse(call.Differs, m.Resource.DefRange,
				"the %s of %s goes on the call, and this has not the same", onCall.Name, primary.Resource.Address())
		}
	case written == nil || written.Name != own.Name:
		return refactor.Refuse(call.Differs, own.Range, "the blueprint does not give it a %s", own.Name)
	case m.role.isMap():
		m.form = mapped
	default:
		m.form = repeated
		choice, isChoice := tfexpr.Unwrap(own.Expr).(*hclsyntax.ConditionalExpr)
		if !isChoice || !m.role.isOptional() {
			break
		}
		yes, no, one := dir.Value(choice.TrueResult), dir.Value(choice.FalseResult), cty.NumberIntVal(1)
		if yes.RawEquals(one) && no.RawEquals(cty.Zero) || no.RawEquals(one) && yes.RawEquals(cty.Zero) {
			m.form, m.condition, m.existsIf = conditional, choice.Condition, yes.RawEquals(one)
		}
	}
	return nil
}

// repeatsWith reports whether a member is sure to have the primary's instance keys.
func (m *Member) repeatsWith(dir *refs.Module, primary *Member) bool {
	own, over := m.repetition, m.repetition.Expr
	length, isCall := tfexpr.Unwrap(over).(*hclsyntax.FunctionCallExpr)
	if isCall && own.Name == "count" && length.Name == "length" && len(length.Args) == 1 {
		over = length.Args[0]
	}
	isOver := dir.WholeAddress(over) == primary.Resource.Address()
	m.overPrimary = isOver && own.Name == "for_each"
	isSame := isOver || unify.Matcher{Directory: dir}.Same(own.Expr, primary.repetition.Expr)
	return isSame && own.Name == primary.repetition.Name
}

// roster holds members, with the primary first.
type roster struct {
	all     []*Member
	playing map[*role][]*Member
	at      map[string]*Member
}

func newRoster(members ...*Member) *roster {
	r := &roster{playing: map[*role][]*Member{}, at: map[string]*Member{}}
	r.add(members...)
	return r
}

func (r *roster) add(members ...*Member) {
	for _, m := range members {
		if r.at[m.Resource.Address()] == nil {
			r.all = append(r.all, m)
			r.playing[m.role] = append(r.playing[m.role], m)
			r.at[m.Resource.Address()] = m
		}
	}
}

func (r *roster) primary() *Member { return r.all[0] }
