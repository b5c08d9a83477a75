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
	for _, variable := range b.Blueprint.Variables {
		b.roots = append(b.roots, &root{name: variable.Name, field: declaredField(variable), declaration: variable, isWritten: true})
	}
	for _, p := range b.parts {
		b.shareDeclarations(p)
	}
	taken := addrs.ReservedVariables()
	for _, r := range b.roots {
		taken = append(taken, r.name)
	}
	primary := b.nameFields(taken)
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
			b.fail(p.Written.DefRange, "Clash of names", "The variable of this resource would be %q, and that name is taken. Give the resource another label.", name)
		}
		taken = append(taken, name)
		p.Inputs = memberField(p, name)
		b.roots, b.names.taken[name] = append(b.roots, &root{name: name, field: p.Inputs}), true
	}
	for _, r := range primary {
		if b.root(r.name) == nil {
			b.roots = append(b.roots, r)
		} else if r.field.IsInput() {
			r.field.Role = model.Derived // it is written, and a member has its name
		}
	}
	for _, p := range b.members() {
		b.checkMemberName(p)
	}
	b.shapeMembers()
}

// mayBeInput settles whose name it is when the primary writes an argument that is named like a member.
func (b *blueprintBuilder) mayBeInput(r *root) bool {
	written := r.field.Binding.Written
	if written == nil || written.Opened {
		return r.field.IsInput()
	}
	return written.Expr != nil && b.readsVariable(written.Expr, r.name)
}

// shareDeclarations brings in the variables and locals that a resource's house rules read. A written variable stands for both.
func (b *blueprintBuilder) shareDeclarations(p *part) {
	for _, r := range p.roots {
		if r.declaration == nil {
			continue
		}
		b.Blueprint.RuleVariables[r.name] = r.declaration
		switch own := b.root(r.name); {
		case own == nil || !own.isWritten:
			b.note(b.declareVariable(r.declaration), p.Written.DefRange)
		case !own.declaration.Type.Equals(r.declaration.Type) || r.declaration.Sensitive && !own.declaration.Sensitive || len(r.declaration.Validations) > 0:
			b.fail(own.declaration.Range, "Clash of names", "A house rule for %s declares %q at %s, with another type, a mark or a validation. Take this block out: the rule's variable can be read here.",
				p.Type, r.name, r.declaration.Range)
		}
	}
	for _, local := range p.Locals {
		if written := b.locals[local.Name]; written != nil && !slices.ContainsFunc(b.Locals, func(l *config.Local) bool { return l.Name == local.Name }) {
			b.fail(written.Range(), "Clash of names", "A house rule for %s has a local %q too, at %s. Rename one of them.", p.Type, local.Name, local.Expr.Range())
			continue
		}
		_, err := b.declareLocal(local)
		b.note(err, p.Written.DefRange)
	}
}

// memberName is the label where that tells the member apart, and else what its type adds to the primary's.
func memberName(p, primary *part, members []*part) string {
	byType := func(p *part) string { return nameByType(p, primary) }
	hasOwnLabel := func(p *part) bool {
		return p.Label != model.Label && p.Label != primary.Label && !slices.ContainsFunc(members, func(other *part) bool { return other != p && other.Label == p.Label })
	}
	if hasOwnLabel(p) {
		return p.Label
	}
	name := byType(p)
	if slices.ContainsFunc(members, func(other *part) bool {
		return other != p && (hasOwnLabel(other) && other.Label == name || !hasOwnLabel(other) && byType(other) == name)
	}) {
		return name + "_" + p.Label
	}
	return name
}

func nameByType(p, primary *part) string {
	if rest, isChild := strings.CutPrefix(p.Type, primary.Type+"_"); isChild && tfexpr.IsIdentifier(rest) {
		return rest
	}
	if _, rest, _ := strings.Cut(p.Type, "_"); tfexpr.IsIdentifier(rest) {
		return rest
	}
	return p.Type
}

// memberField holds a member's fields as an opened block would, so that its variable is made as any other.
func memberField(p *part, name string) *model.Field {
	field := &model.Field{Name: name, Syntax: model.Block, Role: model.Optional, Nesting: model.Object, Shape: model.Object, Fields: p.Fields}
	field.Binding.Written = &model.Written{Opened: true, Range: p.Written.DefRange}
	field.Description = fmt.Sprintf("The settings of `%s`.", p.Reference())
	return field
}
