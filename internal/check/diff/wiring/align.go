package wiring

import (
	"slices"
	"strings"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
)

// alignment goes through the old and the new code side by side, and notes which inputs stand in the same places.
type alignment struct {
	mapping *Mapping
	seen    map[[2]*term.Term]bool
	ballot  *ballot
	// weight is that of a vote from the resource in hand.
	weight int
	// was holds, for a new input, what the old code has in its place: nil if that differs from place to place.
	was map[*model.Field]*term.Term
	// keys holds, for a new map, what the old code has in the place of its keys.
	keys map[*model.Field]*term.Term
}

func (a *alignment) note(found map[*model.Field]*term.Term, field *model.Field, old *term.Term) {
	if earlier, isNoted := found[field]; isNoted && earlier != old {
		old = nil
	}
	found[field] = old
}

func (a *alignment) align(old, now *term.Term) {
	b := a.mapping.table
	if old == now || a.seen[[2]*term.Term{old, now}] {
		return
	}
	a.seen[[2]*term.Term{old, now}] = true
	_, isConstant := old.Value()
	oldRounds, oldBody := a.asLoop(old)
	newRounds, newBody := a.asLoop(now)
	switch {
	case old.Field != nil && now.Field != nil:
		a.ballot.vote(old.Field, now.Field, a.weight)
	case now.Op == term.Input && (isConstant || old.Op == term.Key), now.Field != nil && old == b.Once:
		a.note(a.was, now.Field, old)
	case now.Op == term.Key && now.Args[0].Op == term.Instances && now.Args[0].Field != nil && old.Op != term.Key:
		if !old.IsNull() {
			a.note(a.keys, now.Args[0].Field, old)
		}
	case old.Op == term.Object && now.Op == term.Object:
		for i, name := range now.Keys {
			a.align(b.AttributeOrNull(old, name), now.Args[i])
		}
	case oldRounds != nil && newRounds != nil:
		a.align(oldRounds, newRounds)
		a.align(oldBody, newBody)
		if len(old.Args) == 3 && len(now.Args) == 3 {
			a.align(old.Args[2], now.Args[2])
		}
	case old.Op == now.Op && (old.Name == now.Name || old.Op == term.Attribute) && len(old.Args) == len(now.Args):
		if old.Op == term.Call && old.Name != "merge" {
			a.keepNames(old, now)
		}
		for i := range old.Args {
			a.align(old.Args[i], now.Args[i])
		}
	default:
		a.keepNames(old, now)
		a.guess(old, now)
	}
}

// asLoop lets one object stand beside an object that may be null.
func (a *alignment) asLoop(t *term.Term) (rounds, body *term.Term) {
	if t.Op == term.Object {
		return a.mapping.table.Once, t
	}
	return a.mapping.table.AsLoop(t)
}

// keepNames takes an input that one value reads before and after for the same input, wherever it stands in the value.
func (a *alignment) keepNames(old, now *term.Term) {
	read := map[*model.Field]bool{}
	for _, field := range now.Fields() {
		read[field] = true
	}
	for _, field := range old.Fields() {
		if namesake := a.ballot.namesake(field); read[namesake] {
			a.ballot.vote(field, namesake, a.weight)
		}
	}
}

// guess pairs the inputs that a value no longer reads with those that it reads anew, where the value was rewritten.
func (a *alignment) guess(old, now *term.Term) {
	gone := strangers(old, a.mapping.Old, a.mapping.New)
	fresh := strangers(now, a.mapping.New, a.mapping.Old)
	for _, before := range gone {
		for _, after := range fresh {
			akin := strings.HasSuffix("_"+before.Name, "_"+after.Name) || strings.HasSuffix("_"+after.Name, "_"+before.Name)
			if akin || len(gone) == 1 && len(fresh) == 1 && lastWord(before.Name) == lastWord(after.Name) {
				a.ballot.vote(before, after, likely)
			}
		}
	}
}

func lastWord(name string) string { return name[strings.LastIndex(name, "_")+1:] }

// strangers lists the outermost inputs that a term reads, and that the other module has not.
func strangers(t *term.Term, own, other *Module) (found []*model.Field) {
	inputs := other.Inputs()
	for _, field := range t.Fields() {
		path := own.Path(field)
		shared, isShared := model.Resolve(inputs, path.String())
		// A key in an input that had no type may have been there all along.
		if !isShared && (len(shared) == 0 || shared.Last().Shape != model.Plain) &&
			!slices.Contains(found, path[len(shared)]) {
			found = append(found, path[len(shared)])
		}
	}
	return found
}
