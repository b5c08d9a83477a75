package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/check/diff/wiring"
)

func (w wired) resourcePlace(pair *wiring.Pair, argument string) place {
	at := place{module: w.module, part: Resource, names: []string{pair.Resource().Address.String()}}
	if argument != "" {
		at.names = append(at.names, argument)
	}
	return at
}

func (w wired) resources() {
	differences := map[*wiring.Pair][]*wiring.Difference{}
	for _, d := range w.mapping.Differences {
		// A resource that is gone is named even where a removed input says the same.
		if d.Pair.New == nil || !w.mapping.IsOfInputs(d) {
			differences[d.Pair] = append(differences[d.Pair], d)
		}
	}
	for _, pair := range w.mapping.Pairs {
		w.resource(pair, differences[pair])
	}
}

func (w wired) resource(pair *wiring.Pair, differences []*wiring.Difference) {
	var instances *Change
	var rewritten []*wiring.Difference
	var arguments []string
	for _, d := range differences {
		effect, message := w.describe(d)
		if message == "" {
			rewritten, arguments = append(rewritten, d), append(arguments, d.Argument)
			continue
		}
		change := w.c.add(w.resourcePlace(pair, d.Argument), nil, effect, true, message)
		change.meets = showsAny(d)
		if d.Argument == "" {
			instances = change
		}
	}
	at := w.resourcePlace(pair, "")
	if len(rewritten) > 0 {
		message := "has other expressions for " + strings.Join(slices.Compact(arguments), ", ")
		w.c.add(at, nil, ValueChanged, true, message).meets = showsAny(rewritten...)
	}
	if pair.Old == nil || pair.New == nil {
		return
	}
	if names := pair.ChangedMetaArguments(); len(names) > 0 {
		w.c.add(at, nil, MetaChanged, false, "differs in "+strings.Join(names, ", "))
	}
	if !pair.Old.HasState {
		return
	}
	switch to := pair.New.Address.String(); {
	case w.mapping.Keeps(pair) && to != at.names[0]:
		w.c.add(at, nil, Moved, false, "moved to "+to).To = to
	case w.mapping.Keeps(pair):
	case instances != nil && pair.Reached && pair.KeepsKind():
		// Another for_each has other keys: that is one change.
		differs := instances.meets
		instances.meets = func(call *wiring.Call) wiring.Verdict { return max(differs(call), lacksMoves(pair)(call)) }
	default:
		change := w.c.add(at, nil, Moved, true, w.describeMove(pair))
		change.To, change.meets = to, lacksMoves(pair)
	}
}

func showsAny(differences ...*wiring.Difference) func(*wiring.Call) wiring.Verdict {
	return func(call *wiring.Call) (worst wiring.Verdict) {
		for _, d := range differences {
			worst = max(worst, call.Differs(d))
		}
		return worst
	}
}

func lacksMoves(pair *wiring.Pair) func(*wiring.Call) wiring.Verdict {
	return func(call *wiring.Call) wiring.Verdict {
		switch moves, areKnown := call.Moves(pair); {
		case !areKnown:
			return wiring.Maybe
		case len(moves) > 0:
			return wiring.Yes
		}
		return wiring.No
	}
}

func (w wired) describeMove(pair *wiring.Pair) string {
	const rekeyed = "its instances get other keys, and callers need moved blocks"
	switch moves := w.mapping.Moves(pair); {
	case len(moves) > 0:
		return fmt.Sprintf("made anew: there is no moved block from %s to %s", moves[0].From, moves[0].To)
	case !slices.Equal(pair.Old.Address, pair.New.Address):
		return fmt.Sprintf("becomes %s; %s", pair.New.Address, rekeyed)
	}
	return rekeyed
}

// describe has no message for an argument whose expressions are both too long to show.
func (w wired) describe(d *wiring.Difference) (Effect, string) {
	m := w.mapping
	switch before, after := m.Spell(d.Old), m.Spell(d.New); {
	case d.Argument != "" && before+after == "":
		return ValueChanged, ""
	case d.Argument != "":
		return ValueChanged, changed(cmp.Or(before, "an expression"), cmp.Or(after, "an expression"))
	case d.Pair.Removed:
		return Removed, "no longer managed, by a removed block"
	case d.Pair.New == nil:
		return Removed, "removed, and so destroyed"
	case d.Pair.Old == nil && m.IsAlways(d.New):
		return Added, "added, for every call"
	case d.Pair.Old == nil:
		return Added, "added, also for calls that set no new input"
	case m.IsAlways(d.New):
		return NowRequired, "now made for every call"
	}
	return InstancesChanged, "is made under other conditions"
}
