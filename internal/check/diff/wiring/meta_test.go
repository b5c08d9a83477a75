package wiring

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChangedMetaArguments(t *testing.T) {
	const echo = `provisioner "local-exec" { command = "echo" }`
	for _, c := range []struct {
		old, now string
		want     []string
	}{
		{`depends_on = [a.b, c.d]`, "depends_on = [\na.b,\nc.d,\n]", nil},
		{``, `lifecycle { prevent_destroy = false }`, nil},
		{echo, echo, nil},
		{`depends_on = [a.b]`, `depends_on = [a.c]`, []string{"depends_on"}},
		{`lifecycle { prevent_destroy = true }`, echo, []string{"prevent_destroy", "provisioner"}},
		{``, `lifecycle { create_before_destroy = true }`, []string{"create_before_destroy"}},
	} {
		module := func(body string) Folder { return folderOf("resource \"acme_web\" \"this\" {\n" + body + "\n}\n") }
		mapping := compare(t, module(c.old), module(c.now))
		require.Len(t, mapping.Pairs, 1)
		assert.ElementsMatch(t, c.want, mapping.Pairs[0].ChangedMetaArguments(), "%s against %s", c.old, c.now)
		assert.Empty(t, mapping.Differences)
	}
}

func TestAResourceWaitsWithItsCall(t *testing.T) {
	module := func(more string) Folder {
		return folderOf("module \"web\" {\nsource = \"./web\"\n"+more+"\n}\n", "web/main.tf", `resource "acme_web" "this" {}`)
	}
	mapping := compare(t, module(""), module("depends_on = [a.b]"))
	require.Len(t, mapping.Pairs, 1)
	assert.Equal(t, []string{"depends_on"}, mapping.Pairs[0].ChangedMetaArguments())
}
