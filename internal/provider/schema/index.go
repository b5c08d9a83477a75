package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"tfmodgen/internal/terraform/addrs"
)

const dumpAgain = "make it again with `terraform providers schema -json > FILE`"

// lenient skips checks that cost time and protect nothing here.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

var kindKeys = map[string]Kind{
	"resource_schemas":           Resource,
	"data_source_schemas":        Data,
	"ephemeral_resource_schemas": Ephemeral,
}

// Provider is one provider of a dump, with its types still undecoded.
type Provider struct {
	Address    Address
	types      map[Kind]rawTypes
	identities rawTypes
	restored   map[typeName]restoration
}

// rawTypes holds slices of the dump's text by type name.
type rawTypes map[string][]byte

// Types lists the provider's types of one kind, sorted.
func (p *Provider) Types(kind Kind) []string { return slices.Sorted(maps.Keys(p.types[kind])) }

// Has reports whether the provider has the type.
func (p *Provider) Has(kind Kind, name string) bool { return p.types[kind][name] != nil }

type indexer struct {
	text      []byte
	decoder   *jsontext.Decoder
	providers []*Provider
	hasFormat bool
}

func index(text []byte) ([]*Provider, error) {
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return nil, errors.New("the dump is empty; " + dumpAgain)
	}
	if text[0] != '{' {
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return nil, fmt.Errorf("there is text in front of the JSON object, or no JSON at all: %.60q; "+
			"if a CI wrapper printed it, turn the wrapper off (terraform_wrapper: false), and %s", bytes.TrimSpace(line),
			dumpAgain)
	}
	x := &indexer{text: text, decoder: jsontext.NewDecoder(bytes.NewBuffer(text), lenient)}
	if err := eachMember(x.decoder, x.topLevel); err != nil {
		return nil, explainSyntax(err)
	}
	if rest := bytes.TrimSpace(text[x.decoder.InputOffset():]); len(rest) > 0 {
		return nil, fmt.Errorf("there is text after the JSON: %.60q; if a CI wrapper printed it, turn the wrapper off, "+
			"and %s", rest, dumpAgain)
	}
	if !x.hasFormat {
		return nil, errors.New("this is not a provider schema dump: it has no format_version; " + dumpAgain)
	}
	if len(x.providers) == 0 {
		return nil, errors.New("this holds no provider, so it is a plan or state file, " +
			"or the dump of a directory that has none; " +
			"declare one in required_providers, run `terraform init`, and " + dumpAgain)
	}
	slices.SortStableFunc(x.providers, func(a, b *Provider) int {
		return cmp.Compare(a.Address.String(), b.Address.String())
	})
	return x.providers, nil
}

func explainSyntax(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the dump is cut short: the JSON ends too early; " + dumpAgain)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		// The decoder has a far higher limit of its own, and exports no error for it.
		if strings.Contains(syntax.Err.Error(), "max depth") {
			return errTooDeep
		}
		return fmt.Errorf("the dump is not valid JSON at byte %d (%w); %s", syntax.ByteOffset, syntax.Err, dumpAgain)
	}
	return err
}

func (x *indexer) topLevel(key string) error {
	switch key {
	case "format_version":
		x.hasFormat = true
		token, err := x.decoder.ReadToken()
		if err != nil {
			return err
		}
		return checkFormat(token.String())
	case "provider_schemas":
		return eachMember(x.decoder, x.provider)
	case "planned_values", "resource_changes", "prior_state", "values", "lineage":
		return errors.New("this is a plan or state file, not a provider schema dump; " +
			"make one with `terraform providers schema -json > FILE`")
	default:
		return x.decoder.SkipValue()
	}
}

func checkFormat(text string) error {
	supported := version.MustConstraints(version.NewConstraint(tfjson.ProviderSchemasFormatVersionConstraints))
	if format, err := version.NewVersion(text); err != nil || !supported.Check(format) {
		return fmt.Errorf("the dump's format version is %q, and this tfmodgen reads 0.x and 1.x; upgrade tfmodgen, "+
			"or dump with an older Terraform", text)
	}
	return nil
}

func (x *indexer) provider(key string) error {
	address, err := ParseAddress(key)
	if err != nil {
		return err
	}
	provider := &Provider{Address: address, types: map[Kind]rawTypes{}}
	x.providers = append(x.providers, provider)
	return eachMember(x.decoder, func(key string) (err error) {
		if kind, ok := kindKeys[key]; ok {
			provider.types[kind], err = x.types()
		} else if key == "resource_identity_schemas" {
			provider.identities, err = x.types()
		} else {
			err = x.decoder.SkipValue()
		}
		return err
	})
}

func (x *indexer) types() (rawTypes, error) {
	types := rawTypes{}
	return types, eachMember(x.decoder, func(name string) error {
		if !addrs.IsPlainName(name) {
			return fmt.Errorf("the type name %.80q is not a plain identifier (letters, digits, _ and -, with no digit first, "+
				"%d at most), so it cannot name a module's folder; %s", name, addrs.LongestName, dumpAgain)
		}
		value, err := x.decoder.ReadValue()
		if err != nil {
			return err
		}
		end := int(x.decoder.InputOffset())
		types[name] = x.text[end-len(value) : end]
		return nil
	})
}

// eachMember calls member for each key of the next value; member must consume the key's value. Null counts as empty.
func eachMember(decoder *jsontext.Decoder, member func(key string) error) error {
	open, err := decoder.ReadToken()
	if err != nil || open.Kind() == 'n' {
		return err
	}
	if open.Kind() != '{' {
		return fmt.Errorf("this is not a provider schema dump: %s is not an object; %s", decoder.StackPointer(), dumpAgain)
	}
	for {
		key, err := decoder.ReadToken()
		if err != nil || key.Kind() == '}' {
			return err
		}
		if err := member(key.String()); err != nil {
			return err
		}
	}
}
