package learn

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
)

const (
	mostGuesses       = 40
	mostOtherChoices  = 4
	mostGuessedErrors = 2
)

var (
	elementKey = regexp.MustCompile(`(?s)\[Value\(.*?\)\]`)
	word       = regexp.MustCompile(`\w+`)
)

// namesIn lists the words of a message, less those in the keys of set elements, which quote every member.
func namesIn(message string) []string {
	return word.FindAllString(elementKey.ReplaceAllString(message, ""), -1)
}

// inputsAtFault lists the inputs whose value a diagnostic may be about. Inside a set, the place is only the set.
func (r *repair) inputsAtFault(a *attempt, c diagnostic) []setInput {
	var inside []setInput
	for _, input := range a.inputs {
		if input.field.Shape == model.Plain && within(input.path, c.place) {
			inside = append(inside, input)
		}
	}
	if len(inside) != 1 || inside[0].path != c.place {
		inside = likeliest(inside, c)
	}
	return slices.DeleteFunc(inside, func(input setInput) bool { return !r.canSet(input.path) })
}

func likeliest(inputs []setInput, c diagnostic) []setInput {
	message, names := elementKey.ReplaceAllString(c.message, ""), namesIn(c.message)
	var paths []string
	for text := range strings.FieldsFuncSeq(message, func(r rune) bool { return strings.ContainsRune(" :,(\n", r) }) {
		paths = append(paths, readPaths(text)...)
	}
	isSpelledOut := func(input setInput) bool {
		return strings.Contains(input.path, ".") && slices.Contains(paths, input.path)
	}
	isNamed := func(input setInput) bool { return slices.Contains(names, input.field.Name) }
	isQuoted := func(input setInput) bool {
		text := scalarText(input.value)
		return slices.Contains(names, text) ||
			len(text) > 1 && !slices.Contains(names, text) && strings.Contains(message, text)
	}
	isBoth := func(input setInput) bool { return isNamed(input) && isQuoted(input) }
	isInBlock := func(input setInput) bool {
		return strings.Contains(input.path, ".") && scalarType(input.field) == cty.String
	}
	for _, fits := range []func(setInput) bool{isSpelledOut, isBoth, isNamed, isQuoted, isInBlock} {
		if fitting := slices.DeleteFunc(slices.Clone(inputs),
			func(input setInput) bool { return !fits(input) }); len(fitting) > 0 {
			return fitting
		}
	}
	return nil
}

// guess tries single changes near a diagnostic whose wording is not known, and keeps the one that does best.
func (r *repair) guess(current *attempt) bool {
	var targets []diagnostic
	for _, c := range current.diagnostics {
		if key := c.place + " " + c.message; !r.guessed[key] && len(targets) < mostGuessedErrors {
			r.guessed[key], targets = true, append(targets, c)
			for _, values := range r.changesFor(current, c) {
				r.chooseAllowed(values)
				r.sent = append(r.sent, r.attempt(values))
			}
		}
	}
	r.read = func() *attempt {
		best, lowest := current, 0
		for _, attempt := range r.sent {
			if score, isProgress := r.score(attempt, current, targets); isProgress && (best == current || score < lowest) {
				best, lowest = attempt, score
			}
		}
		r.values, r.mayHaveUnneeded = maps.Clone(best.values), true
		return best
	}
	return len(r.sent) > 0
}

// score weighs the diagnostics that a guess leaves, so lower is better. The guess is progress
// if one of the targets is gone, and none that an earlier guess removed is back.
func (r *repair) score(guess, current *attempt, targets []diagnostic) (total int, isProgress bool) {
	for _, c := range guess.diagnostics {
		if r.guessed[c.place+" "+c.message] && !slices.Contains(current.diagnostics, c) {
			return 0, false
		}
		// A diagnostic about the value that was just added counts less, since a later round is likely to fix it.
		if total += 3; findInput(current.inputs, c.place) == nil && c.place != "" {
			total -= 2
		}
	}
	return total, slices.ContainsFunc(targets, func(target diagnostic) bool {
		return !slices.ContainsFunc(guess.diagnostics, func(c diagnostic) bool {
			return c.place == target.place && slices.Equal(namesIn(c.message), namesIn(target.message))
		})
	})
}

func (r *repair) changesFor(current *attempt, c diagnostic) (changes []hints.Values) {
	change := func(edit func(hints.Values)) {
		values := maps.Clone(r.values)
		if edit(values); len(changes) < mostGuesses && !sameValues(values, r.values) {
			changes = append(changes, values)
		}
	}
	names := namesIn(strings.ToLower(c.message))
	isNamed := func(path string) bool { return slices.Contains(names, lastName(path)) }
	absent := r.absentNear(current, c.place)
	named := slices.DeleteFunc(slices.Clone(absent), func(path string) bool { return !isNamed(path) })
	for _, path := range named {
		change(func(values hints.Values) { r.add(values, path) })
	}
	if len(named) > 1 {
		change(func(values hints.Values) {
			for _, path := range named {
				r.add(values, path)
			}
		})
	}
	for _, input := range current.inputs {
		if !r.canSet(input.path) ||
			!isNamed(input.path) && !within(input.path, c.place) && parent(input.path) != parent(c.place) {
			continue
		}
		if input.field.Type == cty.Bool {
			change(func(values hints.Values) { values[input.path] = input.value.Not() })
		}
		choices := r.facts.Allowed[input.path]
		for _, choice := range choices[:min(len(choices), mostOtherChoices)] {
			if value := withScalar(input, choice, choices); value != cty.NilVal && choice != scalarText(input.value) {
				change(func(values hints.Values) { values[input.path] = value })
			}
		}
	}
	for _, path := range absent {
		if !isNamed(path) && parent(path) == c.place {
			change(func(values hints.Values) { r.add(values, path) })
		}
	}
	return changes
}

// absentNear lists the inputs that could be added to the objects above, at and below a place, the cheapest first.
func (r *repair) absentNear(current *attempt, place string) (absent []string) {
	for _, object := range append([]setInput{{field: &model.Field{Fields: r.module.Primary.Fields}}}, current.inputs...) {
		for _, field := range object.field.Fields {
			path := join(object.path, field.Name)
			if (within(place, object.path) || within(object.path, place)) && findInput(current.inputs, path) == nil &&
				r.canSet(path) && path != "timeouts" {
				absent = append(absent, path)
			}
		}
	}
	slices.SortStableFunc(absent, func(a, b string) int { return r.cost(a, current.inputs) - r.cost(b, current.inputs) })
	return absent
}
