package addrs

import "slices"

// Move is what a moved block says. For a removed block, To is empty.
type Move struct {
	From Address `json:"from"`
	To   Address `json:"to"`
}

// In gives a module's move as the caller has to write it for one instance of the call.
func (m Move) In(call Address) Move { return Move{call.Join(m.From), call.Join(m.To)} }

// Apply gives the address that a resource instance has after the move, and reports whether the move takes it.
// A move with no key at either end takes all the instances of its block, and they keep their keys.
func (m Move) Apply(instance Address) (Address, bool) {
	size := len(m.From)
	if size == 0 || size > len(instance) {
		return instance, false
	}
	head, rest := instance[:size], instance[size:]
	switch {
	case len(m.To) == 0:
		if slices.Equal(head.WithoutKeys(), m.From) {
			return nil, true
		}
	case m.From.Last().Key == NoKey && m.To.Last().Key == NoKey:
		if slices.Equal(head.WithKey(NoKey), m.From) {
			return m.To.WithKey(head.Last().Key).Join(rest), true
		}
	case slices.Equal(head, m.From):
		return m.To.Join(rest), true
	}
	return instance, false
}

// Names reports whether either end of the move is the block of an address, or one of its instances.
func (m Move) Names(address Address) bool {
	block := address.WithoutKeys()
	return slices.Equal(m.From.WithoutKeys(), block) || slices.Equal(m.To.WithoutKeys(), block)
}
