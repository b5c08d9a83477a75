// Package hints reads and writes what `gen --learn` found out from a provider.
package hints

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/provider/stored"
	"tfmodgen/internal/terraform/addrs"
)

// FileName is the hints' name in a provider's folder.
const FileName = "tfmodgen-hints.json"

const formatVersion = 1

// File holds the hints of one provider.
type File struct {
	Version  int    `json:"version"`
	Provider string `json:"provider"`
	// Types is keyed by Key or BlueprintKey.
	Types map[string]*Type `json:"types"`
	// RefusedIDs lists the types whose `id` Read has dropped.
	RefusedIDs []string `json:"-"`
}

// Type holds the hints of one module. A path is schema names joined by dots, with no indexes.
type Type struct {
	// Surveyed is the fingerprint of the inputs when Allowed and Groups were probed.
	Surveyed string `json:"surveyed,omitempty"`
	// Planned is the fingerprint of the module and its example when it was last planned.
	Planned string `json:"planned,omitempty"`
	// Problem is why that plan failed.
	Problem string `json:"problem,omitempty"`
	// RefusesUnknown is set if the provider failed the module before it saw any value.
	RefusesUnknown bool `json:"refuses_unknown,omitzero"`
	// ID is set if the top-level id is a real argument.
	ID bool `json:"id,omitzero"`
	// LeaveOut maps each input that can never be set to what it needs: a read-only attribute, or another such input.
	LeaveOut map[string]string `json:"leave_out,omitempty"`
	Example  Values            `json:"example,omitempty"`
	// Page is the fingerprint of the page's example that Example completes, and PageRefused is set if that was given up.
	Page        string `json:"page,omitempty"`
	PageRefused bool   `json:"page_refused,omitzero"`
	// Mocks holds what a blueprint's resources accept as the computed attributes that they read, by KIND/TYPE.NAME.
	Mocks map[string]string `json:"mocks,omitempty"`
	// Call holds the example of a blueprint or a module with `set` rules, by paths that start at variables. Unless it is
	// nil, no Example counts there.
	Call Values `json:"call,omitzero"`
	// Hide lists the inputs of a blueprint that make the provider refuse it.
	Hide    []string            `json:"hide,omitempty"`
	Allowed map[string][]string `json:"allowed,omitempty"`
	// DeepAllowedChecked is set if there are DeepAllowed paths, and the message of each list quoted the value or the name
	// of its input.
	DeepAllowedChecked bool    `json:"deep_allowed_checked,omitzero"`
	Groups             []Group `json:"groups,omitempty"`
}

// Rule says how many of a group's inputs may be set.
type Rule string

// The rules of groups.
const (
	ExactlyOne Rule = "exactly_one"
	AtLeastOne Rule = "at_least_one"
	AtMostOne  Rule = "at_most_one"
)

// Group is a rule about several inputs.
type Group struct {
	Rule Rule     `json:"rule"`
	Of   []string `json:"of"`
}

// Values holds an example's values by path. An empty object asks for a block, and null leaves an input out.
type Values map[string]cty.Value

// MarshalJSON implements json.Marshaler.
func (v Values) MarshalJSON() ([]byte, error) {
	members := make(map[string]ctyjson.SimpleJSONValue, len(v))
	for path, value := range v {
		if value.IsNull() {
			value = cty.NullVal(cty.String) // one of no type would be written with its type
		}
		members[path] = ctyjson.SimpleJSONValue{Value: value}
	}
	return json.Marshal(members, json.Deterministic(true))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Values) UnmarshalJSON(text []byte) error {
	var members map[string]ctyjson.SimpleJSONValue
	err := json.Unmarshal(text, &members)
	*v = make(Values, len(members))
	for path, member := range members {
		(*v)[path] = member.Value
	}
	return err
}

// New returns a provider's hints, with nothing in them.
func New(provider addrs.Provider) *File {
	return &File{Version: formatVersion, Provider: provider.String(), Types: map[string]*Type{}}
}

// Clone returns a copy that can be changed.
func (f *File) Clone() *File {
	clone := *f
	clone.Types = make(map[string]*Type, len(f.Types))
	for key, facts := range f.Types {
		clone.Types[key] = facts.Clone()
	}
	return &clone
}

// Clone returns a copy that can be changed.
func (t Type) Clone() *Type {
	t.LeaveOut, t.Example, t.Allowed, t.Groups = maps.Clone(t.LeaveOut), maps.Clone(t.Example), maps.Clone(t.Allowed), slices.Clone(t.Groups)
	t.Call, t.Hide, t.Mocks = maps.Clone(t.Call), slices.Clone(t.Hide), maps.Clone(t.Mocks)
	return &t
}

// Key names a type in a File, as its folder does.
func Key(kind schema.Kind, typeName string) string { return kind.Folder() + "/" + typeName }

// BlueprintKey names a blueprint in the File of its primary's provider. NAME/EXAMPLE names a complete example.
func BlueprintKey(name string) string { return "b/" + name }

// IsBlueprintKey tells a BlueprintKey from a Key.
func IsBlueprintKey(key string) bool { return strings.HasPrefix(key, BlueprintKey("")) }

// Path is where the hints of a provider's folder are kept.
func Path(out, folder string) string { return filepath.Join(out, folder, FileName) }

// Read returns nil if there is no such file.
func Read(path string) (*File, error) {
	file, err := stored.Read[File](path, stored.Format{Noun: "the hints", Version: formatVersion, Remake: "gen --learn"})
	if file != nil {
		maps.DeleteFunc(file.Types, func(_ string, hints *Type) bool { return hints == nil })
		file.dropRefusedIDs()
	}
	return file, err
}

// Encode writes the file sorted, with one fact on a line, so that its diffs can be reviewed.
func (f *File) Encode() ([]byte, error) {
	compact, err := json.Marshal(f, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	const levelsOfLines = 4 // the file, its types, a type, and a type's facts
	var out bytes.Buffer
	err = spread(&out, jsontext.NewDecoder(bytes.NewReader(compact)), 0, levelsOfLines)
	return append(out.Bytes(), '\n'), err
}

// spread copies the decoder's next value, giving each member of the outer levels a line of its own.
func spread(out *bytes.Buffer, decoder *jsontext.Decoder, depth, levels int) error {
	opening := decoder.PeekKind()
	if depth == levels || !slices.Contains([]jsontext.Kind{'{', '['}, opening) {
		value, err := decoder.ReadValue()
		if err == nil {
			value = value.Clone()
			err = value.Format(jsontext.SpaceAfterComma(true), jsontext.SpaceAfterColon(true))
		}
		out.Write(value)
		return err
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	out.WriteByte(byte(opening))
	for separator := "\n"; decoder.PeekKind() != '}' && decoder.PeekKind() != ']'; separator = ",\n" {
		out.WriteString(separator + strings.Repeat(" ", depth+1))
		if opening == '{' {
			name, err := decoder.ReadValue()
			if err != nil {
				return err
			}
			out.WriteString(string(name) + ": ")
		}
		if err := spread(out, decoder, depth+1, levels); err != nil {
			return err
		}
	}
	closing, err := decoder.ReadToken()
	out.WriteString("\n" + strings.Repeat(" ", depth) + closing.String())
	return err
}
