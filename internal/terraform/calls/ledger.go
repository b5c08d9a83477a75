package calls

import "github.com/hashicorp/hcl/v2"

// Loops in loops, and locals that each double the last, grow without bound. Past these limits a value is a Gap.
const (
	// maxWeight bounds the size of one value.
	maxWeight = 200_000
	// A step is about the work of making one entry. The first limit is for one local or call, the second for a directory or unit.
	stepsPerValue  = 2_000_000
	stepsPerLedger = 5_000_000
	// stepsPerCall is the cost of one template or function that cty evaluates.
	stepsPerCall = 20
	// maxChoices bounds the combinations of arguments that a template or a function is tried with.
	maxChoices = 64
	// maxChain bounds locals that each read the next, which would overflow the stack.
	maxChain = 500
	// maxReadSteps is far deeper than any schema.
	maxReadSteps = 100
)

// ledger is what evaluators that pass values to each other have in common.
type ledger struct {
	site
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

func (s *scanner) newLedger(at site) *ledger {
	return &ledger{site: at, scanner: s, keys: map[hcl.Range]*Key{}}
}

func (l *ledger) key(place hcl.Range) *Key {
	key := l.keys[place]
	if key == nil {
		key = &Key{Range: place}
		l.keys[place] = key
	}
	return key
}

func (l *ledger) spend(steps int) { l.steps, l.valueSteps = l.steps+steps, l.valueSteps+steps }

// isSpent reports whether all evaluation has to stop.
func (l *ledger) isSpent() bool { return l.steps > stepsPerLedger || l.scanner.ctx.Err() != nil }

// mayLoop reports whether the value in hand can afford another round.
func (l *ledger) mayLoop() bool { return l.valueSteps <= stepsPerValue && !l.isSpent() }

// budgeted evaluates with a budget of its own, so that one runaway value costs no other its check.
func (l *ledger) budgeted(evaluate func() Value) Value {
	outer := l.valueSteps
	defer func() { l.valueSteps = outer }()
	l.valueSteps = 0
	return evaluate()
}

// memo evaluates a named value once. A value that depends on itself is unknown.
func (l *ledger) memo(values map[string]Value, name string, evaluate func() Value) Value {
	if _, done := values[name]; !done {
		if l.chain == maxChain {
			return tooLarge
		}
		l.chain++
		values[name] = unknown
		values[name] = l.budgeted(evaluate)
		l.chain--
	}
	return values[name]
}

// doubted copies the value with every key Doubtful, but for those written inside except.
func (l *ledger) doubted(value Value, except hcl.Range) Value {
	result := make(Value, len(value))
	for i, shape := range value {
		if result[i] = shape; len(shape.Entries) == 0 {
			continue
		}
		if l.spend(2 + len(shape.Entries)); l.steps > stepsPerLedger {
			value.Share()
			return tooLarge
		}
		doubted := *shape
		doubted.Entries = make([]Entry, len(shape.Entries))
		for j, entry := range shape.Entries {
			entry.Doubtful = entry.Doubtful || entry.Key != nil && !except.Overlaps(entry.Key.Range)
			entry.Value = l.doubted(entry.Value, except)
			doubted.Entries[j] = entry
		}
		result[i] = &doubted
	}
	return result
}
