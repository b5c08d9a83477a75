package pages

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"tfmodgen/internal/model"
)

// fieldsAt builds fields from dotted paths. A path that ends in ! is read-only.
func fieldsAt(paths string) []*model.Field {
	root := &model.Field{}
	for path := range strings.FieldsSeq(paths) {
		path, isReadOnly := strings.CutSuffix(path, "!")
		at := root
		for name := range strings.SplitSeq(path, ".") {
			if model.Find(at.Fields, name) == nil {
				at.Fields = append(at.Fields, &model.Field{Name: name, Role: model.Optional})
				slices.SortFunc(at.Fields, func(a, b *model.Field) int { return strings.Compare(a.Name, b.Name) })
			}
			at = model.Find(at.Fields, name)
		}
		if isReadOnly {
			at.Role = model.ReadOnly
		}
	}
	return root.Fields
}

// ticks lets a raw string spell a code span with single quotes.
func ticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

func TestMatch(t *testing.T) {
	for name, test := range map[string]struct {
		fields, page string
		want, sameAs map[string]string
	}{
		"lead-ins, in any order, and fields that are exported": {
			fields: "name size lid.name lid.seal! id! timeouts.create",
			page: `* 'name' - (Required) Of the box.

~> **Note:** A 'lid' block supports nothing without it.

---
* 'size' - (Optional) In litres.
* 'lid' - (Optional) A 'lid' block as defined below.
A 'lid' block supports the following:
* 'name' - Of the lid.
## Attributes Reference
* 'id' - The ID.

A 'lid' block exports the following:
* 'seal' - Its seal.
## Timeouts
* 'create' - (Defaults to 5 minutes) Used when packing.
## Import
* 'size' - Not this.`,
			want: map[string]string{
				"name": "Of the box.", "size": "In litres.", "lid": "A `lid` block.", "lid.name": "Of the lid.",
				"id": "The ID.", "lid.seal": "Its seal.", "timeouts.create": "Used when packing. Defaults to 5 minutes.",
			},
		},
		"headings in words, and indented lists": {
			fields: "cache_rules.ttl tray.slot.name",
			page: `* 'tray' - The tray.
    * 'slot' - A slot.
        * 'name' - Of the slot.
### Cache Rule Arguments
* 'ttl' (Optional) - Seconds.`,
			want: map[string]string{"cache_rules.ttl": "Seconds.", "tray": "The tray.", "tray.slot": "A slot.", "tray.slot.name": "Of the slot."},
		},
		"generated pages with whole paths": {
			fields: "a.rule.name a.rule.uid! b.rule.name",
			page: `### Nested Schema for 'b.rule'
Optional:
- 'name' (String) In b.
### Nested Schema for 'a.rule'
Required:
- 'name' (String, Sensitive) In a.

Read-Only:
- 'uid' (List of String) Its number.`,
			want: map[string]string{"a.rule.name": "In a.", "a.rule.uid": "Its number.", "b.rule.name": "In b."},
		},
		"namesakes told apart by links": {
			fields: "a.rule.name b.rule.name",
			page: `### a
* 'rule' - Structure is [documented below](#two).
### b
* 'rule' - Structure is [documented below](#one).

<a name="one"></a>The 'rule' block supports:
* 'name' - In b.

<a name="two"></a>The 'rule' block supports:
* 'name' - In a.`,
			want: map[string]string{"a.rule.name": "In a.", "b.rule.name": "In b."},
		},
		"namesakes told apart by their fields": {
			fields: "a.rule.name a.rule.port b.rule.name b.rule.path b.rule.verb",
			page: `A 'rule' block supports:
* 'name' - In b.
* 'path' - A path.

A 'rule' block supports:
* 'name' - In a.
* 'port' - A port.`,
			want: map[string]string{"a.rule.name": "In a.", "a.rule.port": "A port.", "b.rule.name": "In b.", "b.rule.path": "A path."},
		},
		"namesakes told apart by the lead-in": {
			fields: "rule.name b.rule.name",
			page: `A 'rule' block within 'b' supports:
* 'name' - In b.

A 'rule' block supports:
* 'name' - At the top.`,
			want: map[string]string{"rule.name": "At the top.", "b.rule.name": "In b."},
		},
		"namesakes that cannot be told apart get what both sections say": {
			fields: "a.rule.name a.rule.port b.rule.name b.rule.port",
			page: `### a
* 'rule' - One.
### b
* 'rule' - Two.
### rule
* 'name' - This.
* 'port' - A port.
### rule
* 'name' - That.
* 'port' - A port.`,
			want:   map[string]string{"a.rule": "One.", "b.rule": "Two.", "a.rule.port": "A port."},
			sameAs: map[string]string{"b.rule": "a.rule"},
		},
		"a block that the page leaves out gets nothing from a namesake": {
			fields: "name a.rule.name b.rule.name c.name",
			page: `* 'name' - Of the box.
### a
* 'rule' - One.
### rule
* 'name' - In a.`,
			want: map[string]string{"name": "Of the box.", "a.rule": "One.", "a.rule.name": "In a."},
		},
		"a block that the schema lacks gives nothing to the one before": {
			fields: "lid.name lid.size",
			page: `A 'lid' block supports:
* 'size' - Across.

A 'handle' block supports:
* 'name' - Of the handle.`,
			want: map[string]string{"lid.size": "Across."},
		},
		"a block under another name": {
			fields: "front.width front.height",
			page: `* 'front' - A 'panel' block as defined below.

A 'panel' block supports:
* 'width' - Across.
* 'height' - Upwards.`,
			want: map[string]string{"front": "A `panel` block.", "front.width": "Across.", "front.height": "Upwards."},
		},
		"several names, dotted names and lists of values": {
			fields: "owner owners lid.name mode",
			page: `* 'owner/owners' - Who.
* 'lid.0.name' - Of the lid.
* 'mode' - One of:
  * 'owner' - Private.
  * 'all'`,
			want: map[string]string{"owner": "Who.", "owners": "Who.", "lid.name": "Of the lid.", "mode": "One of: `owner` - Private; `all`."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := ticks("---\n# front matter\n---\n# box\n## Example Usage\n* 'name' - Not this.\n## Argument Reference\n" + test.page)
			for _, lineEnd := range []string{"\n", "\r\n"} {
				found := match(parsePage(strings.ReplaceAll(source, "\n", lineEnd)), fieldsAt(test.fields))
				assert.Equal(t, test.want, found.Fields)
				assert.True(t, maps.Equal(test.sameAs, found.SameAs), found.SameAs)
			}
		})
	}
}

func TestWording(t *testing.T) {
	for written, want := range map[string]string{
		"- (Optional, Forces new resource) The name":                    "The name. Forces new resource.",
		"(Required if 'a' is set) - The name.":                          "The name. Required if `a` is set.",
		"-\n  (Optional)\n  On two\n  lines.":                           "On two lines.",
		"- Rules. See [below](#rule). At most five.":                    "Rules. At most five.",
		"- Rules. See [Rule Settings](#rule) for more details.":         "Rules.",
		"(Block List, Max: 1) (see [below for nested schema](#nested))": "",
		"- Alerts on values below the limit.":                           "Alerts on values below the limit.",
		"- See [the guide](https://example.com/a_(b)).":                 "See [the guide](https://example.com/a_%28b%29).",
		"- Like [a crate](crate.html), not [this](javascript:x).":       "Like a crate, not this.",
		"- **Must** be a/*/b/* or <name>,<br>a\\_b &amp; 'c\\_*'.":      "Must be a/*/b/* or <name>, a_b & `c\\_*`.",
		"- A picture: ![x](https://example.com/x.png) here.":            "A picture: here.",
	} {
		found := match(parsePage(ticks("# box\n## Schema\n* 'x' "+written)), fieldsAt("x"))
		assert.Equal(t, want, found.Fields["x"], written)
	}
}
