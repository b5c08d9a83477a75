package emit

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPaddingAgreesWithHclwrite(t *testing.T) {
	for _, source := range []string{
		"a=1\nlonger=2\n\nb=3\n",
		"a=-1\nbb=(1)\nccc=[1]\ndddd={x=1}\n",
		"a=1 # one\nlonger=\"two\" # two\n# three\nb=3\n",
		"größe=1\nb=2\ne\u0301e=3\n",
		"a=1\nlonger={\nb=2\n\"quoted key\"=3\n}\nc=4\n",
		"a=merge({\nlonger=1\nb=2},{\nc=3\n})\n",
		"a=<<EOT\nx = 1\nEOT\nlonger=\"${a}\"\nb=2\n",
		"a=1\nlonger=2\nblock {c=3}\n",
	} {
		file, diags := hclwrite.ParseConfig([]byte(source), "", hcl.InitialPos)
		require.Empty(t, diags)
		written := writeHCL(func(b *body) { b.AppendUnstructuredTokens(file.BuildTokens(nil)) })
		assert.Equal(t, string(hclwrite.Format([]byte(source))), string(written))
	}
}
