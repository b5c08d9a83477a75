//go:build sweep

// Package pages_test measures how much of a provider `gen --docs` describes.
package pages_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/engine/pages"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/descriptions"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk"
)

const (
	sampleSize = 100
	// A few types repeat one block thousands of times, and would decide the nested share alone.
	mostInputs = 10_000
)

// share counts the fields that have a description, from the schema or the page.
type share struct{ all, inSchema, described, onlyNamed int }

func (s *share) add(field *model.Field) {
	s.all++
	if strings.TrimSpace(field.Description) != "" {
		s.inSchema++
	}
	if field.Text() != "" {
		s.described++
	}
	if field.OnlyNamesBlock() {
		s.onlyNamed++
	}
}

func (s share) percent(count int) float64 { return 100 * float64(count) / float64(max(s.all, 1)) }

func (s share) String() string {
	return fmt.Sprintf("%.1f%% of %d (the schema alone: %.1f%%; the page only names a block: %.1f%%)",
		s.percent(s.described), s.all, s.percent(s.inSchema), s.percent(s.onlyNamed))
}

// forEachProvider takes each NAME.json in TFMODGEN_PAGES as a schema dump, and NAME/ as that provider's checkout.
func forEachProvider(t *testing.T, test func(*testing.T, *model.Provider, *pages.Folder)) {
	dumps, err := filepath.Glob(filepath.Join(os.Getenv("TFMODGEN_PAGES"), "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, dumps, "set TFMODGEN_PAGES to a folder that holds NAME.json, a schema dump, and NAME/, that provider's pages")
	for _, dump := range dumps {
		dir := strings.TrimSuffix(dump, ".json")
		t.Run(filepath.Base(dir), func(t *testing.T) {
			schemas, err := schema.ReadFile(dump)
			require.NoError(t, err)
			folder, err := pages.Open(dir)
			require.NoError(t, err)
			test(t, &model.Provider{Schema: schemas[0], Address: schemas[0].Address, Descriptions: descriptions.New(schemas[0].Address)}, folder)
		})
	}
}

func TestCoverage(t *testing.T) { forEachProvider(t, measureCoverage) }

func measureCoverage(t *testing.T, provider *model.Provider, folder *pages.Folder) {
	var top, nested, readOnly share
	var texts, missing []string
	withPage, giants := 0, 0
	for _, target := range provider.Targets() {
		resource, err := walk.ReadResource(target)
		require.NoError(t, err)
		key := hints.Key(target.Kind, target.Type)
		if provider.Descriptions.Types[key] = folder.Describe(resource); target.Described().Page != "" {
			withPage++
		}
		resource, err = walk.ReadResource(target)
		require.NoError(t, err)
		if countFields(resource) > mostInputs {
			giants++
			continue
		}
		model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
			switch {
			// Every page has the same few words on timeouts, and none on the block itself.
			case path[0].Name == "timeouts" || field.Role == model.Hidden:
				return false
			case field.Role == model.ReadOnly:
				readOnly.add(field)
			case len(path) == 1:
				top.add(field)
			default:
				nested.add(field)
			}
			if field.PageText != "" {
				texts = append(texts, fmt.Sprintf("%s %s: %s", key, path, field.PageText))
			} else if field.Text() == "" && field.IsInput() {
				missing = append(missing, fmt.Sprintf("%s %s", key, path))
			}
			return true
		})
	}
	t.Logf("types with a page: %d of %d; left out of the shares for their size: %d", withPage, len(provider.Targets()), giants)
	t.Logf("top-level inputs: %s", top)
	t.Logf("nested inputs: %s", nested)
	t.Logf("read-only fields: %s", readOnly)
	t.Logf("a sample of the texts, to be read:\n%s", sample(texts))
	t.Logf("a sample of the inputs with no text:\n%s", sample(missing))
	assert.Positive(t, withPage)
	if provider.Address.Name == "azurerm" {
		assert.GreaterOrEqual(t, top.percent(top.described), 97.0)
		assert.GreaterOrEqual(t, nested.percent(nested.described), 90.0)
	}
}

func countFields(resource *model.Resource) (count int) {
	model.Visit(resource.Fields, func(*model.Field, model.Path) bool {
		count++
		return true
	})
	return count
}

func sample(lines []string) string {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return strings.Join(lines[:min(len(lines), sampleSize)], "\n")
}

// TestAgreement hides the schema's own descriptions from the reader, and compares what it finds with them.
// A text that agrees only with that of a field of the same name elsewhere was taken from the wrong block, or the page has it there.
func TestAgreement(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider *model.Provider, folder *pages.Folder) {
		var described, found int
		var misplaced []string
		for _, target := range provider.Targets() {
			resource, err := walk.ReadResource(target)
			require.NoError(t, err)
			model.Visit(resource.Fields, func(field *model.Field, _ model.Path) bool {
				field.Description = ""
				return true
			})
			key := hints.Key(target.Kind, target.Type)
			provider.Descriptions.Types[key] = folder.Describe(resource)
			resource, err = walk.ReadResource(target)
			require.NoError(t, err)
			namesakes := map[string][]string{}
			model.Visit(resource.Fields, func(field *model.Field, _ model.Path) bool {
				if field.Description != "" && !slices.Contains(namesakes[field.Name], field.Description) {
					namesakes[field.Name] = append(namesakes[field.Name], field.Description)
				}
				return true
			})
			model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
				if field.Description == "" || len(namesakes[field.Name]) < 2 {
					return true
				}
				described++
				if field.PageText == "" {
					return true
				}
				found++
				fits := func(description string) bool { return agree(description, field.PageText) }
				if !fits(field.Description) && slices.ContainsFunc(namesakes[field.Name], fits) {
					misplaced = append(misplaced, fmt.Sprintf("%s %s: %.100q, but the schema has %.100q", key, path, field.PageText, field.Description))
				}
				return true
			})
		}
		t.Logf("%d fields share a name but not a description; the pages give %d a text, and %d a namesake's:\n%s", described, found, len(misplaced), sample(misplaced))
		// Texts that were only reworded set off a few false alarms.
		assert.LessOrEqual(t, float64(len(misplaced)), 0.03*float64(found))
	})
}

// agree reports whether most words of the shorter text are in the longer.
func agree(a, b string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) })
	}
	shorter, longer := words(a), words(b)
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	total := len(shorter)
	return 5*len(slices.DeleteFunc(shorter, func(word string) bool { return slices.Contains(longer, word) })) <= total
}
