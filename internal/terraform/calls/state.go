package calls

import "github.com/hashicorp/hcl/v2"

// Loops in loops, and locals that each double the last, grow without bound. Past these limits a value is Unreadable.
const (
	// maxWeight bounds the size of one value.
	maxWeight = 200_000
	// A step is about the work of making one entry. The first limit is for one local or call, the second for a directory
	// or unit.
	stepsPerValue     = 2_000_000
	stepsPerDirectory = 5_000_000
	// stepsPerCall is the cost of one template or function that cty evaluates.
	stepsPerCall = 20
	// maxChoices bounds the combinations of arguments that a template or a function is tried with.
	maxChoices = 64
	// maxChain bounds locals that each read the next, which would overflow the stack.
	maxChain = 500
	// maxReadSteps is far deeper than any schema.
	maxReadSteps = 100
)

// evalState is shared by the evaluators of one directory or unit: the keys and reads they found, and their budget.
type evalState struct {
	site    site
	scanner *scanner
	keys    map[hcl.Range]*Key
	reads   []Read
	// steps counts all work, and valueSteps that for the local or call in hand.
	steps, valueSteps int
	// listed and unlisted count the calls of fileset whose folder was known, and was not.
	listed, unlisted int
	// chain counts the named values that are being evaluated.
	chain int
}

func (s *scanner) newEvalState(at site) *evalState {
	return &evalState{site: at, scanner: s, keys: map[hcl.Range]*Key{}}
}

func (s *evalState) key(place hcl.Range) *Key {
	key := s.keys[place]
	if key == nil {
		key = &Key{Range: place}
		s.keys[place] = key
	}
	return key
}

func (s *evalState) spend(steps int) { s.steps, s.valueSteps = s.steps+steps, s.valueSteps+steps }

// isSpent reports whether all evaluation has to stop.
func (s *evalState) isSpent() bool { return s.steps > stepsPerDirectory || s.scanner.ctx.Err() != nil }

// mayLoop reports whether the value in hand can afford another round.
func (s *evalState) mayLoop() bool { return s.valueSteps <= stepsPerValue && !s.isSpent() }

// budgeted evaluates with a budget of its own, so that one runaway value costs no other its check.
func (s *evalState) budgeted(evaluate func() Value) Value {
	outer := s.valueSteps
	defer func() { s.valueSteps = outer }()
	s.valueSteps = 0
	return evaluate()
}

// memo evaluates a named value once. A value that depends on itself is unknown.
func (s *evalState) memo(values map[string]Value, name string, evaluate func() Value) Value {
	if _, done := values[name]; !done {
		if s.chain == maxChain {
			return tooLarge
		}
		s.chain++
		values[name] = unknown
		values[name] = s.budgeted(evaluate)
		s.chain--
	}
	return values[name]
}

// doubted copies the value, and marks each key as Doubtful unless it is written inside except.
func (s *evalState) doubted(value Value, except hcl.Range) Value {
	result := make(Value, len(value))
	for i, shape := range value {
		if result[i] = shape; len(shape.Entries) == 0 {
			continue
		}
		if s.spend(2 + len(shape.Entries)); s.steps > stepsPerDirectory {
			value.Share()
			return tooLarge
		}
		doubted := *shape
		doubted.Entries = make([]Entry, len(shape.Entries))
		for j, entry := range shape.Entries {
			entry.Doubtful = entry.Doubtful || entry.Key != nil && !except.Overlaps(entry.Key.Range)
			entry.Value = s.doubted(entry.Value, except)
			doubted.Entries[j] = entry
		}
		result[i] = &doubted
	}
	return result
}
