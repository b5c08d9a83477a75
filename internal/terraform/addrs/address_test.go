package addrs

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
)

func TestAddressesAreRead(t *testing.T) {
	for text, want := range map[string]Address{
		`a.b`:                            {{"a.b", NoKey}},
		`resource.a.b[0]`:                {{"a.b", "0"}},
		`module.m["x.y"].data.a.b`:       {{"module.m", `"x.y"`}, {"data.a.b", NoKey}},
		`module.data.module.n[1].a.data`: {{"module.data", NoKey}, {"module.n", "1"}, {"a.data", NoKey}},
		`module.m[each.key].a.b[1]`:      {{"module.m", "each.key"}, {"a.b", "1"}},
		`a`:                              nil,
		`a[0].b`:                         nil,
		`a.b[0][1]`:                      nil,
		`f().a.b`:                        nil,
	} {
		expr, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
		assert.Equal(t, want, OfExpr(expr, []byte(text)), text)
	}
	const printed = `module.m["$${x}\"\n"].a.b[10]`
	assert.Equal(t, printed, Parse(printed).String())
	assert.Equal(t, []Key{"9", "10"}, SortKeys([]Key{"10", "9", "10"}))
}

func TestMovesApply(t *testing.T) {
	for _, test := range []struct{ from, to, instance, want string }{
		{`a.b`, `a.c`, `a.b["k"]`, `a.c["k"]`},
		{`a.b`, `a.b[0]`, `a.b`, `a.b[0]`},
		{`a.b`, `a.b[0]`, `a.b[1]`, "stays"},
		{`a.b[0]`, `a.c`, `a.b[0]`, `a.c`},
		{`module.m`, `module.n`, `module.m[1].a.b[2]`, `module.n[1].a.b[2]`},
		{`module.m.a.b`, `a.b`, `module.m[1].a.b`, "stays"},
		{`module.m[1].a.b`, `a.c[1]`, `module.m[1].a.b`, `a.c[1]`},
		{`module.m.a.b`, `a.b`, `a.b`, "stays"},
		{`module.m.a.b`, ``, `module.m[1].a.b[2]`, ``},
	} {
		got := "stays"
		if moved, isMoved := (Move{Parse(test.from), Parse(test.to)}).Apply(Parse(test.instance)); isMoved {
			got = moved.String()
		}
		assert.Equal(t, test.want, got, test)
	}
}
