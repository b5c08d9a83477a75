package diff

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/internal/provider/schema"
)

func TestConstraints(t *testing.T) {
	for _, c := range []struct {
		old, now            string
		dropsMajor, overlap bool
	}{
		{">= 2.37.1, < 3.0.0", ">= 3.1.0, < 4.0.0", true, false},
		{">= 3.0.0, < 4.0.0", ">= 3.1.0, < 4.0.0", false, true},
		{">= 5.95", ">= 6.0", true, true},
		{">= 5.0", "~> 5.0", true, true},
		{"~> 5.0", ">= 5.0", false, true},
		{"~> 0.4.1", "~> 0.5.0", true, false},
		{"~> 1.2.0", "> 1.2.7", false, true},
		{"1.2.3", "!= 1.2.3, ~> 1.0", false, false},
		{"", ">= 3", false, true},
	} {
		assert.Equal(t, c.dropsMajor, dropsMajor(c.old, c.now), "%q to %q", c.old, c.now)
		assert.Equal(t, c.overlap, overlap(c.old, c.now), "%q and %q", c.old, c.now)
	}
}

func TestSuccessor(t *testing.T) {
	for message, want := range map[string]string{
		"Deprecated; use acme_web_v1.":                        "acme_web_v1",
		"`acme_web` is deprecated. Use `acme_site` instead.":  "acme_site",
		"Use acme_site or acme_page.":                         "",
		"Use the acme_site_* resources, and set enable_sites": "",
		"Use other_web.":                                      "",
	} {
		change := &Change{Kind: schema.Resource, Type: "acme_web", Part: Module}
		change.nameSuccessor(message)
		assert.Equal(t, want, change.To, message)
	}
}
