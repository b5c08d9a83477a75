package adopt

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// member is a block of the user's in a role of a blueprint.
type member struct {
	*candidate
	role  *role
	group *group // nil until it is judged
	form  form
	// overPrimary is set for for_each = PRIMARY, whose each.value is not the call's.
	overPrimary bool
	// choice is the count of a conditional member.
	choice *hclsyntax.ConditionalExpr
	*reading
}

// form says how a member's instances become the role's.
type form uint8

const (
	// single has one instance for each of the call.
	single form = iota
	// mapEntry is single, under a key of the role's map.
	mapEntry
	// conditional has count = TEST ? 1 : 0, and the role's variable is null where that is 0.
	conditional
	// mapped has a for_each, from which the role's map is made.
	mapped
	// repeated has the count or for_each that the blueprint writes.
	repeated
)

// keepsKeys reports whether the member's own instance keys are the role's, and not the call's.
func (m *member) keepsKeys() bool { return m.form >= conditional }

func (m *member) isPrimary() bool { return m.group.members[0] == m }

// newMember checks all that does not depend on the other members. For the primary itself, primary is nil.
func (s *memberSearch) newMember(r *role, resource *load.Resource, primary *member) *member {
	m := &member{candidate: &candidate{Resource: resource, in: s.Module, module: r.view}, role: r}
	m.member = m
	if primary != nil {
		m.refusal = s.chooseForm(m, primary)
	}
	checks := []func(*candidate) *Refusal{s.checkGroupable, s.checkFiles, s.checkOwnFiles, s.checkLifecycle}
	if r.Provider != nil {
		checks = append(checks, s.checkHost, s.checkVersions)
	}
	for _, check := range checks {
		if m.refusal == nil && r.isManaged() {
			m.refusal = check(m.candidate)
		}
	}
	m.reading = s.read(m, nil)
	if m.refusal = cmp.Or(m.refusal, m.writer.refusal); m.refusal == nil && r.isManaged() {
		m.refusal = s.findInstances(m.candidate)
	}
	return m
}

func (p *planner) checkGroupable(c *candidate) *Refusal {
	isShared := func(u *refs.Use) bool { return p.Shared[u.File] != "" }
	switch enabled := enabledArgument(c.Syntax); {
	case config.AnyMatches(p.Exclude, c.Address()):
		return refuse(Excluded, c.DefRange, "--exclude names it")
	case p.Shared[c.File] != "" || slices.ContainsFunc(p.Uses[c.Address()], isShared):
		return refuse(FrozenFile, c.DefRange, "it is named in a file that several directories share, and groups are formed in one")
	case enabled != nil:
		return refuse(Lifecycle, enabled.SrcRange, "a resource in a blueprint's call cannot have an enabled of its own")
	}
	return nil
}

func (p *planner) chooseForm(m, primary *member) *Refusal {
	own, call := refs.Repetition(&m.Block), refs.Repetition(&primary.Block)
	written := refs.Repetition(&m.role.Written.Block)
	m.form = single
	if m.role.isMap() {
		m.form = mapEntry
	}
	switch {
	case own == nil && !m.role.isManaged():
	case call != nil && (own == nil || !p.repeatsWith(m, own, call, primary)):
		return refuse(Differs, m.DefRange, "the %s of %s goes on the call, and this has not the same", call.Name, primary.Address())
	case own == nil || call != nil:
		if m.role.Instances == model.Keyed && !m.role.isMap() {
			return refuse(Differs, m.DefRange, "the blueprint gives it a for_each")
		}
	case written == nil || written.Name != own.Name:
		return refuse(Differs, own.Range, "the blueprint does not give it a %s", own.Name)
	case m.role.isMap():
		m.form = mapped
	default:
		m.form = repeated
		if m.choice = p.oneOrNone(own.Expr); m.choice != nil && m.role.isOptional() {
			m.form = conditional
		}
	}
	return nil
}

// repeatsWith reports whether a member is sure to have the primary's instance keys.
func (p *planner) repeatsWith(m *member, own, call *hcl.Attribute, primary *member) bool {
	over := own.Expr
	if length, isCall := tfexpr.Unwrap(over).(*hclsyntax.FunctionCallExpr); isCall && own.Name == "count" && length.Name == "length" && len(length.Args) == 1 {
		over = length.Args[0]
	}
	isOver := p.WholeAddress(over) == primary.Address()
	m.overPrimary = isOver && own.Name == "for_each"
	return own.Name == call.Name && (isOver || p.matcher().Same(own.Expr, call.Expr))
}

// oneOrNone gives a count that is a choice between 1 and 0, or nil.
func (p *planner) oneOrNone(count hcl.Expression) *hclsyntax.ConditionalExpr {
	choice, isChoice := tfexpr.Unwrap(count).(*hclsyntax.ConditionalExpr)
	if !isChoice {
		return nil
	}
	if yes, no := p.Value(choice.TrueResult), p.Value(choice.FalseResult); isOne(yes) && no.RawEquals(cty.Zero) || isOne(no) && yes.RawEquals(cty.Zero) {
		return choice
	}
	return nil
}

func isOne(value cty.Value) bool { return value.RawEquals(cty.NumberIntVal(1)) }
