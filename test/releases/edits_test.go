package releases

import (
	"fmt"
	"slices"
)

// edit changes a blueprint at a member and one of its arguments, and reports whether it could.
type edit struct {
	name string
	// isLossless is set if every call has a form for the new module that plans as before.
	isLossless bool
	apply      func(r *maker, b *blueprint, m *member, s *setting) bool
}

func (r *maker) other(values []string, than string) string {
	return pick(r, slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == than }))
}

func hasLifted(m *member) bool {
	return slices.ContainsFunc(m.settings, func(s *setting) bool { return s.lifted != "" })
}

func repeat(from, to repetition) func(*maker, *blueprint, *member, *setting) bool {
	return func(_ *maker, b *blueprint, m *member, _ *setting) bool {
		if m == b.members[0] || m.repeats != from || hasLifted(m) {
			return false
		}
		m.repeats = to
		return true
	}
}

// decide is an edit of one argument, for which applies holds.
func decide(applies func(*setting) bool, change func(*maker, *setting)) func(*maker, *blueprint, *member,
	*setting) bool {
	return func(r *maker, _ *blueprint, m *member, s *setting) bool {
		if s == nil || !applies(s) || m.of.name == "random_string" {
			return false
		}
		change(r, s)
		return true
	}
}

func isOptional(s *setting) bool { return s.isPlain() && !s.required }
func hasDefault(s *setting) bool { return s.fallback != "" }
func isWritten(s *setting) bool  { return s.written != "" }

func lift(r *maker, b *blueprint, m *member, s *setting) bool {
	if s == nil || !isOptional(s) && s.lifted == "" || m == b.members[0] || m.repeats == keyed {
		return false
	}
	if wasLifted := s.lifted != ""; wasLifted && r.chance(50) {
		s.lifted = ""
	} else {
		s.lifted = r.name()
	}
	return true
}

var edits = []edit{
	{"rename a member", true, func(r *maker, _ *blueprint, m *member, _ *setting) bool {
		m.label = r.name()
		return true
	}},
	{"rename a member, with a moved block", true, func(r *maker, b *blueprint, m *member, _ *setting) bool {
		from := m.address()
		m.label = r.name()
		b.moved += fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, m.address())
		return true
	}},
	{"rename a variable", true, func(r *maker, b *blueprint, _ *member, _ *setting) bool {
		b.variable = r.name()
		return true
	}},
	{"rename an output", true, func(r *maker, b *blueprint, _ *member, _ *setting) bool {
		b.output = r.name()
		return true
	}},
	{"change a variable's default", true, func(r *maker, b *blueprint, _ *member, _ *setting) bool {
		b.variableDefault = r.other(words, b.variableDefault)
		return true
	}},
	{"move an input", true, lift},
	{"make a member optional", true, repeat(once, optional)},
	{"repeat a member", true, repeat(once, keyed)},
	{"repeat an optional member", true, repeat(optional, keyed)},
	{"change a default", true, decide(hasDefault, func(r *maker, s *setting) {
		s.fallback = r.other(s.values, s.fallback)
	})},
	{"drop a default", true, decide(hasDefault, func(_ *maker, s *setting) { s.fallback = "" })},
	{"open an argument", true, decide(isWritten, func(_ *maker, s *setting) { s.written = "" })},
	{"add an optional member", true, func(r *maker, b *blueprint, _ *member, _ *setting) bool {
		b.members = append(b.members, r.member(optional+repetition(r.IntN(2)), types))
		return true
	}},

	{"make a member mandatory", false, repeat(optional, once)},
	{"stop repeating a member", false, repeat(keyed, optional)},
	{"add a default", false, decide(isOptional, func(r *maker, s *setting) { s.fallback = pick(r, s.values) })},
	{"hide an input", false, decide(isOptional, func(_ *maker, s *setting) { s.hidden = true })},
	{"require an input", false, decide(isOptional, func(_ *maker, s *setting) { s.demanded = true })},
	{"write an argument", false, decide(isOptional, func(r *maker, s *setting) { s.written = pick(r, s.values) })},
	{"write another value", false, decide(isWritten, func(r *maker, s *setting) {
		s.written = r.other(s.values, s.written)
	})},
	{"add a validation", false, func(r *maker, b *blueprint, m *member, s *setting) bool {
		if m != b.members[0] || !s.isPlain() || s.name == "keepers" || s.name == "input" {
			return false
		}
		s.forbidden = pick(r, s.values)
		return true
	}},
	{"add a mandatory member", false, func(r *maker, b *blueprint, _ *member, _ *setting) bool {
		b.members = append(b.members, r.member(once, types))
		return true
	}},
	{"remove a member", false, func(_ *maker, b *blueprint, m *member, _ *setting) bool {
		i := slices.Index(b.members, m)
		if i > 0 {
			b.members = slices.Delete(b.members, i, i+1)
		}
		return i > 0
	}},
	{"swap the labels of two members", false, func(r *maker, b *blueprint, m *member, _ *setting) bool {
		other := pick(r, b.members)
		if other == m || b.moved != "" {
			return false
		}
		m.label, other.label = other.label, m.label
		return true
	}},
}

// editOnce makes one edit, in the blueprint or in the one that it calls.
func (r *maker) editOnce(b *blueprint, mayLose bool) edit {
	for {
		e := pick(r, edits)
		// Some edits fit few places, and should be no rarer for it.
		for range 10 {
			in, m := b, pick(r, b.members)
			if m.called != nil && r.chance(60) {
				in, m = m.called, pick(r, m.called.members)
			}
			var s *setting
			if len(m.settings) > 0 {
				s = pick(r, m.settings)
			}
			if (mayLose || e.isLossless) && e.apply(r, in, m, s) {
				return e
			}
		}
	}
}
