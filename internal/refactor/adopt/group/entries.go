package group

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/refactor/unify"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// An entry is a member that becomes one instance of a role with a for_each. This file finds its key, and, if the role
// iterates over a declared collection, its element.

type roleKey struct {
	role *role
	key  string
}

func (s *solver) isFreeKey(m *Member, key cty.Value) bool {
	return key.IsKnown() && key.Type() == cty.String && !key.IsNull() &&
		s.keyHolders[roleKey{m.role, key.AsString()}] == nil
}

// nameKeysThatAreRead names the entries that others look up, whose own keys may then follow from those.
func (s *solver) nameKeysThatAreRead() {
	isRead := map[string]bool{}
	for r := range s.members.playing {
		for _, address := range r.reads.all() {
			isRead[address] = true
		}
	}
	for _, m := range s.members.all {
		if isRead[m.role.address] && !s.blueprint.takesKeysFromRole(m.role) {
			s.nameKey(m)
		}
	}
}

func (s *solver) nameKeys() {
	for _, m := range s.members.all {
		s.nameKey(m)
	}
}

// nameKey gives an entry the resource's name as its key, less what that repeats of the call. The keys of a set are its
// values, and cannot be chosen.
func (s *solver) nameKey(m *Member) {
	if _, hasKey := s.keys[m]; hasKey || m.form != entry || m.role.isOverSet() {
		return
	}
	short := strings.TrimPrefix(m.Resource.Name, s.members.primary().Resource.Name+"_")
	if inputs := m.role.resource.Inputs; inputs != nil {
		short = strings.TrimPrefix(short, inputs.Name+"_")
	}
	key := cmp.Or(short, m.Resource.Name)
	for i := 2; !s.isFreeKey(m, cty.StringVal(key)); i++ {
		key = fmt.Sprint(short, "_", i)
	}
	s.settle(slot{member: m}, unify.Snippet{{Text: tfexpr.Quote(key)}})
}

func (r *role) isOverSet() bool {
	return r.collection != nil && !r.collection.Declaration.Type.IsMapType()
}

// takesKeysFromRole reports whether a role iterates over another, or over the same collection as one that it reads.
func (b *Blueprint) takesKeysFromRole(r *role) bool {
	return slices.ContainsFunc(r.reads.all(), func(address string) bool {
		read := b.roleAt[address]
		isShared := read != nil && r.collection != nil && read.collection == r.collection
		return isShared || read != nil && slices.Contains(r.reads["for_each"], address)
	})
}

// keyEquations is for code that looks up instances of a role, as in aws_subnet.all[each.value.subnet].id. Where the
// user's code reads a member in that role, the index has to be that member's key. It also counts the look-ups whose
// index comes from an input and gives no equation.
func (s *solver) keyEquations(m *Member, e equation) (keys []equation, others int) {
	if e.written.Expr == nil || e.target.Expr == nil {
		return nil, 0
	}
	add := func(address string, index hclsyntax.Expression, isList bool) {
		var wanted []string
		if r := s.blueprint.roleAt[address]; r != nil {
			wanted = s.keysRead(r, e.target.Expr)
		}
		key := equation{path: e.path, written: tfexpr.Code{Expr: index, File: e.written.File}, iterators: e.iterators}
		switch {
		case isList && wanted != nil:
			key.target = parsedCode("[" + strings.Join(wanted, ", ") + "]")
		case len(wanted) == 1:
			key.target = parsedCode(wanted[0])
		case slices.ContainsFunc(index.Variables(), readsInput):
			others++
		}
		if key.target.Expr != nil {
			keys = append(keys, key)
		}
	}
	loops := map[string]hclsyntax.Expression{}
	_ = hclsyntax.VisitAll(e.written.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			loops[node.ValVar] = node.CollExpr
		case *hclsyntax.IndexExpr:
			list := loops[hcl.ExprAsKeyword(node.Key)]
			add(wholeAddress(node.Collection), cmp.Or(list, node.Key), list != nil)
		}
		return nil
	})
	// In a role that iterates over another, each.value is that role's instance at each.key.
	if m.form == entry && readsEachValue(e.written.Expr) {
		if over := s.blueprint.roleAt[wholeAddress(m.role.repetition.Expr)]; over != nil {
			for _, key := range s.keysRead(over, e.target.Expr) {
				keys = append(keys, equation{path: e.path, written: parsedCode("each.key"), target: parsedCode(key)})
			}
		}
	}
	return keys, others
}

func readsInput(reference hcl.Traversal) bool {
	return reference.RootName() == "var" || tfexpr.Referenced(reference, "each") == "value"
}

// wholeAddress gives the address if the expression is one and nothing more.
func wholeAddress(expr hcl.Expression) string {
	path, _ := hcl.AbsTraversalForExpr(tfexpr.Unwrap(expr))
	if len(path) == 0 {
		return ""
	}
	if address, steps := refs.AddressOf(path); steps == len(path) {
		return address
	}
	return ""
}

// keysRead lists, as code, the keys of the role's instances that the user's code reads. It is nil if one is still open.
func (s *solver) keysRead(r *role, target hcl.Expression) (keys []string) {
	for _, reference := range tfexpr.ReferencesThrough(s.options.locals, target) {
		address, steps := refs.AddressOf(reference)
		m := s.members.at[address]
		if m == nil || m.role != r {
			continue
		}
		key, hasKey := s.keys[m]
		if m.KeepsKeys() && steps < len(reference) {
			key, hasKey = tfexpr.StepName(reference[steps])
		}
		if !hasKey {
			return nil
		}
		keys = append(keys, tfexpr.Quote(key))
	}
	return keys
}

// isCollected reports whether a variable's value is put together from entries.
func (s *solver) isCollected(v *model.Variable) bool {
	return slices.ContainsFunc(s.blueprint.readersOf["var."+v.Name], func(r *role) bool {
		members := s.members.playing[r]
		return r.collection == v && len(members) > 0 && members[0].form == entry
	})
}

// element gives each.value for an entry of a role that has no generated map.
func (s *solver) element(m *Member, key partial.Term) partial.Term {
	v := m.role.collection
	if v == nil || s.isSettled(slot{field: v.Field}) {
		if _, hasKey := s.keys[m]; !hasKey {
			return unmatchable
		}
		return partial.Index(s.instances(m.role), key)
	}
	if m.role.isOverSet() {
		return key
	}
	part := func(attribute string) partial.Term {
		at := slot{member: m, field: v.Field, isElement: true, attribute: attribute}
		if !s.isSettled(at) {
			return s.unknown(unify.InputPrefix, at)
		}
		return s.ownTerm(cmp.Or(s.solved[at].Write(s.options.verbatim), "null"))
	}
	if ty := v.Declaration.Type.ElementType(); ty.IsObjectType() {
		return partial.Record(slices.Sorted(maps.Keys(ty.AttributeTypes())), part)
	}
	return part("")
}

// instances gives the value of a role's for_each as a map. It is empty if the keys cannot be told.
func (s *solver) instances(r *role) partial.Term {
	return s.once(r.address+" for_each", func() partial.Term {
		pairs, _ := partial.Pairs(s.term(nil, r.absence()))
		elements := map[string]partial.Term{}
		for _, pair := range pairs {
			key, isStatic := partial.Static(pair.Key)
			if !isStatic || key.Type() != cty.String || key.IsNull() {
				return partial.Object(nil)
			}
			elements[key.AsString()] = pair.Value
		}
		return partial.Object(elements)
	})
}

// collectEntries writes the declared collections that entries come from. Roles may share one, and each adds the
// attributes that it reads. An entry with a missing part is left out, and then fails checkEntries.
func (s *solver) collectEntries() {
	for _, v := range s.blueprint.declared {
		if !s.isCollected(v) {
			continue
		}
		var keys []string
		holders := map[string][]*Member{}
		for _, r := range s.blueprint.readersOf["var."+v.Name] {
			for _, m := range s.members.playing[r] {
				if key, hasKey := s.keys[m]; hasKey && r.collection == v {
					if holders[key] == nil {
						keys = append(keys, key)
					}
					holders[key] = append(holders[key], m)
				}
			}
		}
		var items []unify.Snippet
		for _, key := range keys {
			if !v.Declaration.Type.IsMapType() {
				items = append(items, s.solved[slot{member: holders[key][0]}])
			} else if value := s.elementCode(v, holders[key]); value != nil {
				items = append(items, itemOf(key, value))
			}
		}
		s.settle(slot{field: v.Field}, collectionOf(v, items))
	}
}

func (s *solver) elementCode(v *model.Variable, holders []*Member) unify.Snippet {
	part := func(attribute string) unify.Snippet {
		for _, m := range holders {
			if value := s.solved[slot{member: m, field: v.Field, isElement: true, attribute: attribute}]; value != nil {
				return value
			}
		}
		return nil
	}
	ty := v.Declaration.Type.ElementType()
	if !ty.IsObjectType() {
		return part("")
	}
	var items []unify.Snippet
	for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
		if value := part(name); value != nil {
			items = append(items, itemOf(name, value))
		} else if !ty.AttributeOptional(name) {
			items = append(items, itemOf(name, unify.Snippet{{Text: "null"}}))
		}
	}
	return objectOf(items)
}

func itemOf(key string, value unify.Snippet) unify.Snippet {
	return append(unify.Snippet{{Text: call.ObjectKey(key) + " = "}}, value...)
}

func objectOf(items []unify.Snippet) unify.Snippet {
	if len(items) == 0 {
		return unify.Snippet{{Text: "{}"}}
	}
	return unify.Join("{\n", items, "\n", "\n}")
}

func collectionOf(v *model.Variable, items []unify.Snippet) unify.Snippet {
	if v.Declaration.Type.IsMapType() {
		return objectOf(items)
	}
	return unify.Join("[", items, ", ", "]")
}

// checkEntries refuses the entries of a role whose for_each, with the inputs put in, has other keys than theirs.
func (s *solver) checkEntries(r *role, refusals map[*Member]*refactor.Refusal) {
	members := s.members.playing[r]
	if r.isMap() || len(members) == 0 || members[0].form != entry {
		return
	}
	pairs, _ := partial.Pairs(s.instances(r))
	isMade, extra := map[*Member]bool{}, ""
	for _, pair := range pairs {
		key, _ := partial.Static(pair.Key)
		holder := s.keyHolders[roleKey{r, key.AsString()}]
		isMade[holder] = true
		if holder == nil {
			extra = key.AsString()
		}
	}
	object := func(m *Member) string { return withoutComments(s.allInputs(m)) }
	shared := object(members[0])
	for _, m := range members {
		why := ""
		switch {
		case !isMade[m] && r.collection != nil:
			why = fmt.Sprintf("the code does not show for certain which element of %q makes it", r.collection.Name)
		case !isMade[m]:
			why = fmt.Sprintf("the for_each of the blueprint's %s is not sure to have a key for it", r.address)
		case isMade[nil]:
			why = fmt.Sprintf("the blueprint would also make %s[%q]", r.address, extra)
		case object(m) != shared:
			why = fmt.Sprintf("its arguments differ from those of %s, and the blueprint takes one object for both",
				members[0].Resource.Address())
		}
		if why != "" {
			refusals[m] = cmp.Or(m.refusal, refactor.Refuse(call.Differs, m.Resource.DefRange, "%s", why))
		}
	}
}

func withoutComments(text string) string {
	tokens, _ := hclsyntax.LexExpression([]byte(text), "", hcl.InitialPos)
	var code strings.Builder
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			code.Write(token.Bytes)
			code.WriteByte(' ')
		}
	}
	return code.String()
}
