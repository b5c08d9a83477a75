package migrate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/internal/terraform/addrs"
)

func TestJoin(t *testing.T) {
	parse := func(text string) (moves []addrs.Move) {
		for move := range strings.SplitSeq(text, ", ") {
			from, to, _ := strings.Cut(move, " ")
			moves = append(moves, addrs.Move{From: addrs.Parse(from), To: addrs.Parse(to)})
		}
		return moves
	}
	for name, c := range map[string]struct{ first, second, want string }{
		"one instance": {"module.a.t.x[0] t.a", "t.a module.a.t.this", "module.a.t.x[0] module.a.t.this"},
		"no move left": {"module.a.t.x[0] t.a", "t.a module.a.t.x[0]", ""},
		"a whole block, then each instance": {
			"module.a.t.x t.a", "t.a[0] module.b[0].t.this, t.a[1] module.b[1].t.this",
			"module.a.t.x[0] module.b[0].t.this, module.a.t.x[1] module.b[1].t.this",
		},
		"a state that is older than the count": {
			"module.a.t.x t.a", "t.a t.a[0], t.a[0] module.b[0].t.this",
			"module.a.t.x module.a.t.x[0], module.a.t.x[0] module.b[0].t.this",
		},
		"a key of the call": {
			`module.a["k"].t.x[0] t.a["k"], module.a["l"].t.x[0] t.a["l"]`,
			`t.a["k"] module.a["k"].t.this, t.a["l"] module.a["l"].t.this`,
			`module.a["k"].t.x[0] module.a["k"].t.this, module.a["l"].t.x[0] module.a["l"].t.this`,
		},
		"a key that the old call never had": {
			"module.a[0].t.x t.a[0]", "t.a[0] module.b[0].t.this, t.a[1] module.b[1].t.this",
			"module.a[0].t.x module.b[0].t.this",
		},
	} {
		var joined []string
		for _, move := range join(parse(c.first), parse(c.second)) {
			joined = append(joined, fmt.Sprint(move.From, " ", move.To))
		}
		require.Equal(t, c.want, strings.Join(joined, ", "), name)
	}
}
