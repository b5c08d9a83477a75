package wiring

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Loss is a resource that a new version would destroy or make anew, whatever the call passes.
type Loss struct {
	// Dir is the folder of the module, or of the one below it, that has lost the resource. Addresses start there.
	Dir  string
	Pair *Pair
	// Moves, put into Dir, would keep it. There are none if it is gone, or only callers know its keys.
	Moves []addrs.Move
}

// Losses lists the resources that the new version lacks, or whose instances change kind, and that none of its moved or
// removed blocks covers.
func (m *Mapping) Losses() (losses []Loss) {
	inCalls := map[addrs.Step][]Loss{}
	for _, pair := range m.Pairs {
		if !m.loses(pair) {
			continue
		}
		call := pair.Old.Address.First()
		old, now := m.Old.called[call.Block], m.New.called[call.Block]
		if _, isCompared := inCalls[call]; !isCompared && old != nil && now != nil {
			inner, _ := Compare(Folder{m.Old.files, old.Path}, Folder{m.New.files, now.Path}, nil)
			inCalls[call] = inner.Losses()
		}
		i := slices.IndexFunc(inCalls[call], func(inner Loss) bool { return inner.Pair.Old.Range == pair.Old.Range })
		if i >= 0 {
			losses = append(losses, inCalls[call][i])
		} else {
			losses = append(losses, Loss{m.New.Dir.Path, pair, m.Moves(pair)})
		}
	}
	return losses
}

func (m *Mapping) loses(pair *Pair) bool {
	switch old, _ := m.rounds(pair); {
	case pair.Old == nil || !pair.Old.HasState || pair.Removed || old == m.table.Never:
		return false
	case pair.New == nil:
		return true
	case pair.isImplied(m.New.Moves):
		return !m.table.AtMostOnce(m.old(pair.Old.own().Rounds))
	}
	return !pair.Reached || !pair.KeepsKind() && !pair.Keyed
}

// Keeps reports whether the instances of a resource in both versions get to their new addresses for every call.
func (m *Mapping) Keeps(pair *Pair) bool {
	moves, areKnown := m.Call(cty.DynamicVal).Moves(pair)
	return areKnown && len(moves) == 0
}

// Moves gives the moves that a pair lacks, if they are the same for every call.
func (m *Mapping) Moves(pair *Pair) []addrs.Move {
	moves, _ := m.Call(cty.DynamicVal).Moves(pair)
	return moves
}

func (m *Mapping) sameKey(old, now Repeat) bool {
	return old.Argument == now.Argument && (old.Argument != "for_each" || m.table.Same(m.old(old.Key), m.now(now.Key)))
}

// Moves gives the moved blocks that a pair lacks for this call, with addresses inside the module. It reports false if
// they depend on values that the files do not decide. The resources of one called module may all give the same move.
func (c *Call) Moves(pair *Pair) (moves []addrs.Move, areKnown bool) {
	m, b := c.mapping, c.mapping.table
	if pair.Old == nil || pair.New == nil || !pair.Old.HasState {
		return nil, true
	}
	keepsKeys := pair.KeepsKind() && slices.EqualFunc(pair.Old.repeated(), pair.New.repeated(), m.sameKey)
	if rounds, _ := m.rounds(pair); c.bind(rounds) == b.Never || pair.Reached && keepsKeys {
		return nil, true
	}
	old, now := m.ends(pair)
	rounds, newRounds := m.old(roundsOf(b, old.Repeats)), m.now(roundsOf(b, now.Repeats))
	each, areListed := c.eachRound(rounds)
	if !areListed {
		return nil, false
	}
	for _, one := range each {
		if one.bind(rounds) == b.Never || one.bind(newRounds) == b.Never {
			continue
		}
		from, to := one.instance(old, m.old), one.instance(now, m.now)
		if from == nil || to == nil || !b.AtMostOnce(one.bind(rounds)) {
			return nil, false
		}
		isImplied := pair.isImplied(m.New.Moves) && from.Last().Key+to.Last().Key == addrs.Index(0)
		if from = m.Moved(from); !slices.Equal(from, to) && !isImplied {
			moves = append(moves, addrs.Move{From: from, To: m.startOfChain(to)})
		}
	}
	return moves, true
}

// startOfChain gives the address from which the new module's moved blocks lead to another. Terraform refuses two
// moves that end at one address.
func (m *Mapping) startOfChain(end addrs.Address) addrs.Address {
	for range m.New.Moves {
		for _, move := range m.New.Moves {
			// The move of a called module holds in each instance of the call.
			shared := min(len(move.From), len(end)) - 1
			if shared >= 0 && move.To.Last() == end.Last() && slices.Equal(move.To.WithoutKeys(), end.WithoutKeys()) {
				if slices.Equal(move.From[:shared], move.To[:shared]) {
					end = end[:shared].Join(move.From[shared:])
				} else {
					end = move.From
				}
			}
		}
	}
	return end
}

// ends cuts a pair down to what a move must name. That is the call around it, if nothing changes inside. A last step
// that keeps its keys loses its Repeat, since one move takes all its instances.
func (m *Mapping) ends(pair *Pair) (old, now *Resource) {
	old = &Resource{Address: pair.Old.Address, Repeats: slices.Clone(pair.Old.Repeats)}
	now = &Resource{Address: pair.New.Address, Repeats: slices.Clone(pair.New.Repeats)}
	for m.sameKey(old.own(), now.own()) {
		from, to := len(old.Address)-1, len(now.Address)-1
		isNamed := slices.ContainsFunc(m.New.Moves, func(move addrs.Move) bool {
			return slices.Equal(move.From.WithoutKeys(), old.Address)
		})
		if isNamed && pair.Keyed {
			break
		}
		if isNamed || from == 0 || to == 0 || old.Address[from] != now.Address[to] ||
			!m.isSameCall(old.Address[:from], now.Address[:to]) {
			old.Repeats[from], now.Repeats[to] = Repeat{Rounds: m.table.Once}, Repeat{Rounds: m.table.Once}
			break
		}
		old.Address, old.Repeats = old.Address[:from], old.Repeats[:from]
		now.Address, now.Repeats = now.Address[:to], now.Repeats[:to]
	}
	return old, now
}

// isSameCall reports whether a call has kept its address, or has changed it as a whole.
func (m *Mapping) isSameCall(old, now addrs.Address) bool {
	return slices.Equal(old, now) || m.New.called[old.String()] == nil && m.Old.called[now.String()] == nil
}

// instance gives the address of the call's instance of a resource, or nil if a key is not known.
func (c *Call) instance(resource *Resource, restate func(*term.Term) *term.Term) addrs.Address {
	address := slices.Clone(resource.Address)
	for i, repeat := range resource.Repeats {
		if repeat.Key == nil {
			continue
		}
		key, isKnown := asKey(c.bind(restate(repeat.Key)))
		if !isKnown {
			return nil
		}
		address[i].Key = addrs.Key(key)
		if repeat.Argument == "for_each" {
			address[i].Key = addrs.KeyOf(cty.StringVal(key))
		}
	}
	return address
}

// firstInstance gives the address with 0 for each count.
func (r *Resource) firstInstance() addrs.Address {
	address := slices.Clone(r.Address)
	for i, repeat := range r.Repeats {
		if repeat.Argument == "count" {
			address[i].Key = addrs.Index(0)
		}
	}
	return address
}

// Moved gives the address that the new module's moved blocks take an instance to.
func (m *Mapping) Moved(instance addrs.Address) addrs.Address {
	pending := slices.Clone(m.New.Moves)
	for i := 0; i < len(pending); i++ {
		if next, isMoved := pending[i].Apply(instance); isMoved && next != nil {
			instance, pending, i = next, slices.Delete(pending, i, i+1), -1
		}
	}
	return instance
}

func keyName(key addrs.Key) (string, bool) {
	if argumentOf(key) != "for_each" {
		return "", false
	}
	expr, diags := tfexpr.Parse(string(key))
	if diags.HasErrors() {
		return "", false
	}
	return tfexpr.String(expr), true
}
