package learn

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk/example"
	"tfmodgen/internal/walk/sample"
)

const mostRepairRounds = 24

// attempt is one set of values for an example, and how the provider took it.
type attempt struct {
	*probe
	values hints.Values
	inputs []setInput
}

// repair searches for values with which a module's example passes. Each round it satisfies the constraints
// about which inputs are set, and tries several values for every input that was refused. If
// neither is left to do, it guesses from the names in the messages.
type repair struct {
	module *model.Module
	facts  *hints.Type
	values hints.Values
	// excluded holds the optional inputs that were given up, and are not to be added again.
	excluded map[string]bool
	searches map[string]*valueSearch
	guessed  map[string]bool
	round    int

	sent []*attempt
	// read takes in the answers to sent, and returns the attempt to go on from.
	read func() *attempt
	// mayHaveUnneeded is set after a guess, which may have added a value that the example passes without.
	mayHaveUnneeded bool
	best            *attempt
	isDone          bool
}

func newRepair(module *model.Module, facts *hints.Type, start hints.Values) *repair {
	r := &repair{
		module: module, facts: facts, values: hints.Values{}, excluded: map[string]bool{},
		searches: map[string]*valueSearch{}, guessed: map[string]bool{},
	}
	maps.Copy(r.values, start)
	return r
}

func (r *repair) next() []*probe {
	if r.round++; r.round == 1 {
		r.tryAsItIs()
	} else {
		r.advance()
	}
	var probes []*probe
	for _, attempt := range r.sent {
		probes = append(probes, attempt.probe)
	}
	r.isDone = len(probes) == 0
	return probes
}

func (r *repair) advance() {
	for _, attempt := range r.sent {
		// Terraform's order changes from run to run.
		slices.SortFunc(attempt.diagnostics, func(a, b diagnostic) int {
			return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.message, b.message))
		})
	}
	current := r.read()
	r.sent = nil
	isExact := sameValues(current.values, r.values)
	if isExact && (r.best == nil || len(current.diagnostics) < len(r.best.diagnostics) || len(current.diagnostics) == 0) {
		r.best = current
	}
	switch {
	case r.round > mostRepairRounds:
	case current.crashed: // give up: finding the probe behind each crash takes many runs
	case len(current.diagnostics) > 0:
		r.fix(current, isExact)
	case !isExact:
		r.tryAsItIs()
	case r.mayHaveUnneeded:
		r.minimise(current)
	}
}

func sameValues(a, b hints.Values) bool {
	return maps.EqualFunc(a, b, func(a, b cty.Value) bool { return a.RawEquals(b) })
}

func (r *repair) attempt(values hints.Values) *attempt {
	p := &probe{
		module: r.module, arguments: example.Arguments(r.module,
			&hints.Type{Example: values, Allowed: r.facts.Allowed, Groups: r.facts.Groups}),
	}
	return &attempt{probe: p, values: maps.Clone(values), inputs: inputsOf(p)}
}

func (r *repair) tryAsItIs() {
	r.chooseAllowed(r.values)
	r.sent = []*attempt{r.attempt(r.values)}
	r.read = func() *attempt { return r.sent[0] }
}

// chooseAllowed saves a round for each input whose allowed values the survey found.
func (r *repair) chooseAllowed(values hints.Values) {
	for _, input := range r.attempt(values).inputs {
		choices := r.facts.Allowed[input.path]
		if len(choices) > 0 && r.searches[input.path] == nil && !slices.Contains(choices, scalarText(input.value)) &&
			r.canSet(input.path) {
			if value := withScalar(input, sample.Likeliest(choices)[0], choices); value != cty.NilVal {
				values[input.path] = value
			}
		}
	}
}

func (r *repair) canSet(path string) bool {
	for outer := path; outer != ""; outer = parent(outer) {
		if r.excluded[outer] {
			return false
		}
	}
	return example.CanLearn(r.module.Primary.Lookup(path))
}

func (r *repair) fix(current *attempt, isExact bool) {
	before := maps.Clone(r.values)
	var refused []string
	for _, c := range current.diagnostics {
		if d := readConstraint(c); d != nil {
			noteGroup(r.module, r.facts, d)
			r.satisfy(d)
			continue
		}
		inputsAtFault := r.inputsAtFault(current, c)
		r.mayHaveUnneeded = r.mayHaveUnneeded || len(inputsAtFault) > 1
		for _, input := range inputsAtFault {
			if r.searches[input.path] == nil {
				r.searches[input.path] = newValueSearch(input.field, r.facts.Allowed[input.path])
			}
			r.searches[input.path].refused(input.value, c.message)
			refused = append(refused, input.path)
		}
	}
	switch {
	case r.tryValues(refused):
	case !sameValues(before, r.values) || !isExact:
		r.tryAsItIs()
	case r.guess(current):
	case r.backtrack(current):
		r.tryAsItIs()
	}
}

// tryValues gives every refused input its nth candidate in the nth attempt, and keeps for each the first that draws no
// diagnostic.
func (r *repair) tryValues(refused []string) bool {
	r.chooseAllowed(r.values)
	inputs, candidates, attempts := r.attempt(r.values).inputs, map[string][]cty.Value{}, 0
	for _, path := range refused {
		if input := findInput(inputs, path); input != nil && candidates[path] == nil {
			if next := r.searches[path].candidates(*input); len(next) > 0 {
				candidates[path], attempts = next, max(attempts, len(next))
			}
		}
	}
	for n := range attempts {
		values := maps.Clone(r.values)
		for path, list := range candidates {
			values[path] = list[min(n, len(list)-1)]
		}
		r.sent = append(r.sent, r.attempt(values))
	}
	r.read = func() *attempt { return r.readValues(slices.Sorted(maps.Keys(candidates))) }
	return attempts > 0
}

func (r *repair) readValues(paths []string) *attempt {
	solved := map[string]bool{}
	for _, attempt := range r.sent {
		if attempt.crashed {
			continue
		}
		messages := map[string][]string{}
		for _, c := range attempt.diagnostics {
			if readConstraint(c) == nil {
				for _, input := range r.inputsAtFault(attempt, c) {
					messages[input.path] = append(messages[input.path], c.message)
				}
			}
		}
		for _, path := range paths {
			if len(messages[path]) == 0 && !solved[path] {
				r.values[path], solved[path] = attempt.values[path], true
			}
			for _, message := range messages[path] {
				r.searches[path].refused(attempt.values[path], message)
			}
		}
	}
	if i := slices.IndexFunc(r.sent, func(a *attempt) bool { return sameValues(a.values, r.values) }); i >= 0 {
		return r.sent[i]
	}
	// No attempt had all the values that were kept, so assume the first one's diagnostics, less those of the solved
	// inputs.
	merged := *r.sent[0]
	merged.probe = &probe{diagnostics: slices.DeleteFunc(slices.Clone(merged.diagnostics), func(c diagnostic) bool {
		return readConstraint(c) == nil && slices.ContainsFunc(r.inputsAtFault(r.sent[0], c), func(input setInput) bool {
			return solved[input.path]
		})
	})}
	return &merged
}

// minimise drops, one in each round, the values that the example passes without.
func (r *repair) minimise(passing *attempt) {
	for _, path := range slices.Sorted(maps.Keys(r.values)) {
		values := maps.Clone(r.values)
		delete(values, path)
		r.sent = append(r.sent, r.attempt(values))
	}
	r.read = func() *attempt {
		unneeded := slices.DeleteFunc(slices.Clone(r.sent), func(a *attempt) bool { return len(a.diagnostics) > 0 })
		if r.mayHaveUnneeded = len(unneeded) > 1; len(unneeded) == 0 {
			return passing
		}
		r.values = maps.Clone(unneeded[0].values)
		return unneeded[0]
	}
}
