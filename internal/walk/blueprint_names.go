package walk

import (
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
)

// settingsSuffix ends the name of a member's variable, if another input has the plain name.
const settingsSuffix = "_settings"

// addRoots names the module's variables: those that are written, the primary's inputs, and one for each member.
func (b *blueprintBuilder) addRoots() {
	for _, variable := range b.blueprint.Variables {
		b.base.roots = append(b.base.roots, &root{name: variable.Name, field: declaredField(variable), declaration: variable,
			isWritten: true})
	}
	for _, p := range b.parts {
		b.shareDeclarations(p)
	}
	taken := addrs.ReservedVariables()
	for _, r := range b.base.roots {
		taken = append(taken, r.name)
	}
	primary := b.base.nameFields(taken)
	for _, r := range primary {
		if b.mayBeInput(r) {
			taken = append(taken, r.name, r.name+companionSuffix)
		}
	}
	b.findVariableReads()
	members := b.members()
	for _, p := range members {
		p.name = memberName(p, b.primary, members)
	}
	b.findTwins()
	for _, p := range b.members() {
		name := p.name
		if slices.Contains(taken, name) {
			name += settingsSuffix
		}
		if slices.Contains(taken, name) {
			b.fail(p.resource.Written.DefRange, "Clash of names", "The variable of this resource would be %q, and that name "+
				"is taken. Give the resource another label.", name)
		}
		taken = append(taken, name)
		p.resource.Inputs = memberField(p, name)
		b.base.roots, b.base.names.taken[name] = append(b.base.roots, &root{name: name, field: p.resource.Inputs}), true
	}
	for _, r := range primary {
		if b.base.root(r.name) == nil {
			b.base.roots = append(b.base.roots, r)
		} else if r.field.IsInput() {
			r.field.Role = model.Derived // it is written, and a member has its name
		}
	}
	for _, p := range b.members() {
		b.checkMemberName(p)
	}
	b.shapeMembers()
}

// mayBeInput reports whether an argument of the primary may keep its variable. If not, a member can have its name.
func (b *blueprintBuilder) mayBeInput(r *root) bool {
	written := r.field.Binding.Written
	if written == nil || written.Opened {
		return r.field.IsInput()
	}
	return written.Expr != nil && b.readsVariable(written.Expr, r.name)
}

// shareDeclarations adds to the module the variables and locals that a resource's house rules read. If the blueprint
// declares a variable of the same name, the rules read that one.
func (b *blueprintBuilder) shareDeclarations(p *part) {
	for _, r := range p.plain.roots {
		if r.declaration == nil {
			continue
		}
		b.blueprint.RuleVariables[r.name] = r.declaration
		switch own := b.base.root(r.name); {
		case own == nil || !own.isWritten:
			b.note(b.base.declareVariable(r.declaration), p.resource.Written.DefRange)
		case !own.declaration.Type.Equals(r.declaration.Type) || r.declaration.Sensitive && !own.declaration.Sensitive ||
			len(r.declaration.Validations) > 0:
			b.fail(own.declaration.Range, "Clash of names", "A house rule for %s declares %q at %s, with another type, a "+
				"mark or a validation. Take this block out: the rule's variable can be read here.",
				p.resource.Type, r.name, r.declaration.Range)
		}
	}
	for _, local := range p.plain.module.Locals {
		if written := b.locals[local.Name]; written != nil &&
			!slices.ContainsFunc(b.module.Locals, func(l *config.Local) bool { return l.Name == local.Name }) {
			b.fail(written.Range(), "Clash of names", "A house rule for %s has a local %q too, at %s. Rename one of them.",
				p.resource.Type, local.Name, local.Expr.Range())
			continue
		}
		_, err := b.base.declareLocal(local)
		b.note(err, p.resource.Written.DefRange)
	}
}

// memberName is the member's label, if no other resource has it. Otherwise it is the type without the prefix that it
// shares with the primary: aws_s3_bucket_acl becomes acl.
func memberName(p, primary *part, members []*part) string {
	byType := func(p *part) string { return nameByType(p, primary) }
	hasOwnLabel := func(p *part) bool {
		return p.resource.Label != model.Label && p.resource.Label != primary.resource.Label &&
			!slices.ContainsFunc(members, func(other *part) bool {
				return other != p && other.resource.Label == p.resource.Label
			})
	}
	if hasOwnLabel(p) {
		return p.resource.Label
	}
	name := byType(p)
	if slices.ContainsFunc(members, func(other *part) bool {
		return other != p && (hasOwnLabel(other) && other.resource.Label == name || !hasOwnLabel(other) &&
			byType(other) == name)
	}) {
		return name + "_" + p.resource.Label
	}
	return name
}

func nameByType(p, primary *part) string {
	if rest, isChild := strings.CutPrefix(p.resource.Type, primary.resource.Type+"_"); isChild &&
		tfexpr.IsIdentifier(rest) {
		return rest
	}
	if _, rest, _ := strings.Cut(p.resource.Type, "_"); tfexpr.IsIdentifier(rest) {
		return rest
	}
	return p.resource.Type
}

// memberField wraps a member's fields in one object, so that the code for opened blocks makes its variable too.
func memberField(p *part, name string) *model.Field {
	field := &model.Field{Name: name, Syntax: model.Block, Role: model.Optional, Nesting: model.Object,
		Shape: model.Object, Fields: p.resource.Fields}
	field.Binding.Written = &model.Written{Opened: true, Range: p.resource.Written.DefRange}
	field.Description = fmt.Sprintf("The settings of `%s`.", p.resource.Reference())
	return field
}
