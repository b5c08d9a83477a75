package calls

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

// yamlDecoder reads a document as Terraform's yamldecode does, which itself keeps no positions.
type yamlDecoder struct {
	path string
	// anchors holds the value of each anchored node that is complete.
	anchors map[*yaml.Node]Value
	// owners holds the keys that lead to each anchored node, and above those that lead to the node in hand.
	owners map[*yaml.Node][]*Key
	above  []*Key
	// copied counts the entries that merge keys have copied.
	copied int
	failed bool
}

// decodeYAML gives nil for what yamldecode refuses.
func decodeYAML(path string, src []byte) Value {
	var document, second yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(src))
	if documents.Decode(&document) != nil || !errors.Is(documents.Decode(&second), io.EOF) {
		return nil
	}
	d := &yamlDecoder{path: path, anchors: map[*yaml.Node]Value{}, owners: map[*yaml.Node][]*Key{}}
	switch value := d.value(document.Content[0]); {
	case d.copied > maxWeight:
		return tooLarge
	case !d.failed:
		return value
	}
	return nil
}

func (d *yamlDecoder) value(node *yaml.Node) (value Value) {
	switch node.Kind {
	case yaml.AliasNode:
		if value = d.anchors[node.Alias]; value == nil {
			// The alias is inside its own anchor.
			d.failed = true
			return unknown
		}
		// A key such as `defaults: &defaults` may be there only to hold what others refer to.
		for _, key := range d.owners[node.Alias] {
			key.Shared = true
		}
		return value
	case yaml.MappingNode:
		value = d.mapping(node)
	case yaml.SequenceNode:
		entries := make([]Entry, len(node.Content))
		for i, element := range node.Content {
			entries[i].Value = d.value(element)
		}
		value = collection(List, entries, false)
	default:
		value = constant(yamlScalar(node), nil)
	}
	if node.Anchor != "" {
		d.anchors[node], d.owners[node] = value, slices.Clone(d.above)
	}
	return value
}

// mapping lets the last of equal keys win, merged ones too. There Terraform departs from YAML's rules.
func (d *yamlDecoder) mapping(node *yaml.Node) Value {
	var entries []Entry
	positions := map[string]int{}
	put := func(entry Entry) {
		if i, replaces := positions[entry.Name]; replaces {
			entries[i] = entry
			return
		}
		positions[entry.Name], entries = len(entries), append(entries, entry)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Kind != yaml.ScalarNode {
			d.failed = true
			continue
		}
		if pair[0].Value == "<<" {
			for _, entry := range d.merged(d.value(pair[1])[0]) {
				put(entry)
			}
			continue
		}
		key := &Key{Range: d.place(pair[0])}
		d.above = append(d.above, key)
		entry := Entry{Value: d.value(pair[1])}
		d.above = d.above[:len(d.above)-1]
		if name, known := constant(yamlScalar(pair[0]), nil).name(); known {
			entry.Name, entry.Key = name, key
			put(entry)
		} else {
			entries = append(entries, entry)
		}
	}
	return collection(Object, entries, false)
}

// merged gives the entries that a merge key brings. Terraform takes one mapping, and refuses a sequence of them.
func (d *yamlDecoder) merged(source *Shape) []Entry {
	d.failed = d.failed || source.Kind != Object
	if d.copied += len(source.Entries); d.copied > maxWeight {
		return nil
	}
	return source.Entries
}

const yamlQuotes = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle

// place has lines and columns, but no byte offsets.
func (d *yamlDecoder) place(key *yaml.Node) hcl.Range {
	width := utf8.RuneCountInString(key.Value)
	if key.Style&yamlQuotes != 0 {
		width += 2
	}
	return hcl.Range{
		Filename: d.path, Start: hcl.Pos{Line: key.Line, Column: key.Column},
		End: hcl.Pos{Line: key.Line, Column: key.Column + width},
	}
}

var (
	yamlTrue    = regexp.MustCompile(`^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$`)
	yamlFalse   = regexp.MustCompile(`^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$`)
	yamlNull    = regexp.MustCompile(`^(|~|null|Null|NULL)$`)
	yamlDecimal = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
)

// yamlScalar has the booleans of YAML 1.1, as Terraform does. Dates, other notations of numbers and tags are left
// unknown.
func yamlScalar(node *yaml.Node) cty.Value {
	switch tagged := node.Style&yaml.TaggedStyle != 0; {
	case node.Style&yamlQuotes != 0, tagged && node.Tag == "!!str":
		return cty.StringVal(node.Value)
	case tagged:
		return cty.DynamicVal
	case yamlTrue.MatchString(node.Value):
		return cty.True
	case yamlFalse.MatchString(node.Value):
		return cty.False
	case yamlNull.MatchString(node.Value):
		return cty.NullVal(cty.DynamicPseudoType)
	case yamlDecimal.MatchString(node.Value):
		return cty.MustParseNumberVal(node.Value)
	case node.Tag == "!!str":
		return cty.StringVal(node.Value)
	}
	return cty.DynamicVal
}
