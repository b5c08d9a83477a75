package wiring

import (
	"cmp"
	"slices"

	"tfmodgen/internal/model"
)

// Matches pairs the fields of the old inputs or outputs with those of the new, one to one.
type Matches struct {
	To, From map[*model.Field]*model.Field
}

func (m Matches) match(old, now *model.Field) {
	if old != nil && now != nil && m.To[old] == nil && m.From[now] == nil {
		m.To[old], m.From[now] = now, old
	}
}

// The weights of votes. One place where two inputs stand alone outweighs any number of guesses.
const (
	likely = 1
	sure   = 10_000
)

// ballot collects the evidence that an old field has become a new one.
type ballot struct {
	old, now         *Module
	oldRoot, newRoot []*model.Field
	votes            map[[2]*model.Field]int
	// order holds the keys of votes as they first came, so that a tie always ends the same way.
	order [][2]*model.Field
}

func (b *ballot) vote(old, now *model.Field, weight int) {
	pair := [2]*model.Field{old, now}
	if b.votes[pair] == 0 {
		b.order = append(b.order, pair)
	}
	b.votes[pair] += weight
}

// namesake gives the new field at the path of an old one, or nil.
func (b *ballot) namesake(old *model.Field) (found *model.Field) {
	fields := b.newRoot
	for _, step := range b.old.Path(old) {
		if found = model.Find(fields, step.Name); found == nil {
			return nil
		}
		fields = found.Fields
	}
	return found
}

// count matches fields by the votes, then objects by what is in them, and the rest by name.
func (b *ballot) count() Matches {
	matches := Matches{map[*model.Field]*model.Field{}, map[*model.Field]*model.Field{}}
	for _, pair := range b.order {
		if b.votes[pair] >= sure && b.namesake(pair[0]) == pair[1] {
			matches.match(pair[0], pair[1])
		}
	}
	slices.SortStableFunc(b.order, func(x, y [2]*model.Field) int { return cmp.Compare(b.votes[y], b.votes[x]) })
	for _, pair := range b.order {
		matches.match(pair[0], pair[1])
	}
	b.matchObjects(matches, b.oldRoot)
	b.matchNames(matches, b.oldRoot, b.newRoot)
	return matches
}

// matchObjects takes an object to where most of its keys have gone, unless some have stayed.
func (b *ballot) matchObjects(matches Matches, fields []*model.Field) {
	for _, field := range fields {
		b.matchObjects(matches, field.Fields)
	}
	for _, takesAny := range []bool{false, true} {
		for _, field := range fields {
			var best *model.Field
			tally, namesake := map[*model.Field]int{}, b.namesake(field)
			for _, key := range field.Fields {
				if parent := b.now.Parent(matches.To[key]); parent != nil {
					tally[parent]++
					if tally[parent] > tally[best] {
						best = parent
					}
				}
			}
			if tally[namesake] > 0 {
				matches.match(field, namesake)
			} else if takesAny {
				matches.match(field, best)
			}
		}
	}
}

func (b *ballot) matchNames(matches Matches, old, now []*model.Field) {
	for _, field := range old {
		matches.match(field, model.Find(now, field.Name))
		var inside []*model.Field
		if target := matches.To[field]; target != nil {
			inside = target.Fields
		}
		b.matchNames(matches, field.Fields, inside)
	}
}
