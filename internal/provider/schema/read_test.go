package schema

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
)

const helmDump = "../../../schemas/helm-3.1.2.json.gz"

func helmText(t testing.TB) string {
	file, err := os.Open(helmDump)
	require.NoError(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	require.NoError(t, err)
	text, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	return string(text)
}

func TestDumpsAsPeopleSaveThem(t *testing.T) {
	original, err := ReadFile(helmDump)
	require.NoError(t, err)
	want, err := original[0].Decode(Resource, "helm_release")
	require.NoError(t, err)
	require.True(t, want.Attributes["set_wo"].WriteOnly)

	text := helmText(t)
	var pretty bytes.Buffer
	require.NoError(t, json.Indent(&pretty, []byte(text), "", "\t"))
	crlf := strings.ReplaceAll(pretty.String(), "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		require.NoError(t, err)
		return encoded
	}
	for name, variant := range map[string]string{
		"pretty":            pretty.String(),
		"CRLF":              crlf,
		"byte-order mark":   "\ufeff" + text,
		"UTF-16 LE":         utf16(unicode.LittleEndian),
		"UTF-16 BE":         utf16(unicode.BigEndian),
		"format 0.1":        strings.NewReplacer(`"1.0"`, `"0.1"`, "registry.terraform.io/hashicorp/", "").Replace(text),
		"format 0.2":        strings.NewReplacer(`"1.0"`, `"0.2"`, "/hashicorp/", "/-/").Replace(text),
		"format 1.9":        strings.Replace(text, `"1.0"`, `"1.9"`, 1),
		"unknown keys":      strings.NewReplacer(`"format_version"`, `"new":[{}],"format_version"`, `"block":`, `"new":1,"block":`, `"provider":`, `"new_schemas":{"../":1},"provider":`).Replace(text),
		"OpenTofu registry": strings.Replace(text, "registry.terraform.io", "registry.opentofu.org", 1),
	} {
		t.Run(name, func(t *testing.T) {
			require.NotEqual(t, text, variant)
			providers, err := Read(strings.NewReader(variant), name)
			require.NoError(t, err)
			assert.Equal(t, "hashicorp/helm", providers[0].Address.String())
			got, err := providers[0].Decode(Resource, "helm_release")
			require.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
}

func TestEveryCutIsReported(t *testing.T) {
	zipped, err := os.ReadFile(helmDump)
	require.NoError(t, err)
	for _, whole := range []string{strings.TrimSpace(helmText(t)), string(zipped)} {
		for length := 2; length < len(whole); length += 97 {
			_, err := Read(strings.NewReader(whole[:length]), "cut")
			require.ErrorContains(t, err, "cut short", "at byte %d", length)
		}
	}
}

func decodeBlock(block string) (*Block, error) {
	providers, err := Read(strings.NewReader(`{"format_version":"1.0","provider_schemas":{"a":{"resource_schemas":{"a_b":{"block":`+block+`}}}}}`), "test")
	if err != nil {
		return nil, err
	}
	return providers[0].Decode(Resource, "a_b")
}

func TestTypesAreReadAsCtyReadsThem(t *testing.T) {
	for _, text := range []string{
		`"dynamic"`, `["set",["list","number"]]`, `["tuple",[]]`, `["tuple",["bool",["map","string"]]]`,
		`["object",{}]`, `["list",["object",{"a":"string","b":["object",{"c":"bool"}]}]]`, `["object",{"a":"string"},["a"]]`,
	} {
		var want cty.Type
		require.NoError(t, want.UnmarshalJSON([]byte(text)))
		block, err := decodeBlock(`{"attributes":{"x":{"type":` + text + `,"optional":true}}}`)
		require.NoError(t, err, text)
		assert.Equal(t, want.WithoutOptionalAttributesDeep().GoString(), block.Attributes["x"].Type.GoString())
		assert.True(t, block.Attributes["x"].Optional, "the keys after %s", text)
	}
	for _, text := range []string{`[]`, `["list"]`, `["string"]`, `"list"`, `["object","string"]`, `["object",{"a":null}]`, `{}`, `7`} {
		_, err := decodeBlock(`{"attributes":{"x":{"type":` + text + `}}}`)
		assert.ErrorContains(t, err, "is not a type", text)
	}
}

func TestNestingLimit(t *testing.T) {
	nest := func(depth int, open, core, shut string) string {
		return strings.Repeat(open, depth) + core + strings.Repeat(shut, depth)
	}
	for name, block := range map[string]func(int) string{
		"blocks":     func(n int) string { return nest(n, `{"block_types":{"b":{"nesting_mode":"list","block":`, `{}`, `}}}`) },
		"attributes": func(n int) string { return nest(n, `{"attributes":{"a":{"nested_type":`, `{}`, `}}}`) },
		"types":      func(n int) string { return `{"attributes":{"a":{"type":` + nest(n, `["list",`, `"bool"`, `]`) + `}}}` },
	} {
		_, err := decodeBlock(block(MaxDepth))
		require.NoError(t, err, name)
		for _, depth := range []int{MaxDepth + 1, 50_000} {
			_, err = decodeBlock(block(depth))
			assert.ErrorContains(t, err, "deeper than the limit of 100", "%s, %d deep", name, depth)
		}
	}
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte(" "), len(p))), nil
}

func TestSizeLimit(t *testing.T) {
	_, err := Read(endlessSpaces{}, "endless")
	assert.ErrorContains(t, err, "larger than the limit of 256 MiB")
}
