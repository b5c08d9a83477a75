package upgrade

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/tfexpr"
)

func TestChangeSource(t *testing.T) {
	const (
		git     = "git::https://example.com/lib.git//modules/"
		ssh     = "git@example.com:lib.git//modules/"
		archive = "https://example.com/lib/"
	)
	for name, c := range map[string]struct{ library, code, source, want string }{
		"the protocol stays":  {git + "{path}?ref=v2", "", ssh + "k/r/k_a_v1?depth=1&ref=v1", ssh + "k/r/k_a_v1?depth=1&ref=v2"},
		"a version in a path": {archive + "2.0.0/{path}.zip", "", archive + "1.4.2/pet.zip//many", archive + "2.0.0/pet.zip//many"},
		"no version before":   {git + "{path}?ref=v2", "", git + "pet/many", git + "pet/many?ref=v2"},
		"a successor":         {git + "{path}?ref=v2", "", git + "k/r/k_b/many?ref=v1", git + "k/r/k_b_v1/many?ref=v2"},
		"a template":          {git + "{path}?ref=v2", "${local.lib}pet?ref=v1", git + "pet?ref=v1", "${local.lib}pet?ref=v2"},
		"a version elsewhere": {git + "{path}?ref=v2", git + "pet?ref=${local.v}", git + "pet?ref=v1", ""},
		"a downgrade":         {git + "{path}?ref=v1.9.0", "", git + "pet?ref=v1.10.0", ""},
	} {
		t.Run(name, func(t *testing.T) {
			library, err := locate.ParseLibrarySource(c.library)
			require.NoError(t, err)
			pin, _ := library.Match(c.source)
			if c.code == "" {
				c.code = c.source
			}
			file := &load.File{Bytes: []byte(`"` + c.code + `"`)}
			expr, _ := tfexpr.Parse(string(file.Bytes))
			one := &caller{file: file, source: c.source, sourceExpr: expr, found: locate.Module{Library: &pin}, moduleDir: pin.Dir}
			u := &Upgrade{options: Options{Library: locate.Library{Source: library}}}
			refusal := u.changeSource(one, successorDir(pin.Dir, map[string]string{"k_b": "k_b_v1"}))
			if c.want == "" {
				assert.NotNil(t, refusal)
			} else {
				assert.Equal(t, `"`+c.want+`"`, one.route.code)
			}
		})
	}
}
