// Package pages reads a provider's Markdown documentation, and finds in it the text of each field of a type.
package pages

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/descriptions"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk/example"
)

var (
	// docsFolders are where the pages may be, seen from the folder that the user gave.
	docsFolders = []string{".", "docs", "website/docs"}
	kindFolders = map[schema.Kind][]string{
		schema.Resource:  {"resources", "r"},
		schema.Data:      {"data-sources", "d"},
		schema.Ephemeral: {"ephemeral-resources"},
	}
	extensions = []string{".md", ".markdown"}
)

// Folder is the pages of one provider. It is safe for concurrent use.
type Folder struct {
	files map[schema.Kind][]file
}

type file struct {
	name string // without extensions
	text string
}

// Open reads the pages in a provider's repository, or in its docs folder.
func Open(dir string) (*Folder, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, fmt.Errorf("cannot read the provider's pages: %w; give --docs a checkout of the provider's repository",
			err)
	}
	folder := &Folder{files: map[schema.Kind][]file{}}
	for _, kind := range schema.Kinds {
		for _, docs := range docsFolders {
			for _, name := range kindFolders[kind] {
				if err := folder.read(kind, filepath.Join(dir, docs, name)); err != nil {
					return nil, fmt.Errorf("cannot read the provider's pages: %w", err)
				}
			}
		}
	}
	if len(folder.files) == 0 {
		return nil, fmt.Errorf("%s holds no provider's pages; "+
			"give --docs the folder that has docs/resources or website/docs/r", dir)
	}
	return folder, nil
}

func (f *Folder) read(kind schema.Kind, dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	for _, entry := range entries {
		if entry.IsDir() || !slices.Contains(extensions, filepath.Ext(entry.Name())) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err == nil {
			text, err = textunicode.UTF8BOM.NewDecoder().Bytes(text)
		}
		if err != nil {
			return err
		}
		name, _, _ := strings.Cut(entry.Name(), ".")
		f.files[kind] = append(f.files[kind], file{name, string(text)})
	}
	return err
}

// Has reports whether the type has a page.
func (f *Folder) Has(target model.Target) bool { return f.find(target) != nil }

// Describe returns what the type's page says of it and its fields, and its example. Page is "" if it has none.
func (f *Folder) Describe(resource *model.Resource) descriptions.Type {
	source := f.find(resource.Target)
	if source == nil {
		return descriptions.Type{}
	}
	p := parsePage(source.text)
	found := match(p, resource.Fields)
	found.Page = source.name
	found.Example = example.FromPage(resource, p.snippets)
	// A page for several types opens with what they have in common.
	if strings.TrimSpace(resource.Description) == "" && mentions(p.title, resource.Type) {
		found.Description = describe(p.summary)
	}
	return found
}

// find picks a type's page. It must spell out the type's name, so that another provider's page never passes for it.
func (f *Folder) find(target model.Target) *file {
	files := f.files[target.Kind]
	prefix, _, _ := strings.Cut(target.Type, "_")
	typeOf := func(page file) string { return prefix + "_" + strings.TrimPrefix(page.name, prefix+"_") }
	isOwn := func(page file) bool { return typeOf(page) == target.Type || page.name == target.Type }
	// A page that is named for no type serves a family, such as bucket_iam for bucket_iam_member, or is misnamed.
	isShared := func(page file) bool {
		return !target.Provider.Schema.Has(target.Kind, typeOf(page)) &&
			(strings.HasPrefix(target.Type, typeOf(page)+"_") ||
				mentions(page.text, target.Type) && mentions(parsePage(page.text).title, target.Type))
	}
	isAlias := func(page file) bool { return mentions(page.text, target.Type) && hasSameSchema(target, typeOf(page)) }
	for _, fits := range []func(file) bool{isOwn, isShared, isAlias} {
		if i := slices.IndexFunc(files,
			func(page file) bool { return fits(page) && mentions(page.text, target.Type) }); i >= 0 {
			return &files[i]
		}
	}
	return nil
}

func hasSameSchema(target model.Target, other string) bool {
	own, ownErr := target.Provider.Schema.Decode(target.Kind, target.Type)
	others, otherErr := target.Provider.Schema.Decode(target.Kind, other)
	return ownErr == nil && otherErr == nil && reflect.DeepEqual(own, others)
}

// mentions reports whether the name stands in the text as a whole word.
func mentions(text, name string) bool {
	isInName := func(c byte) bool { return c == '_' || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) }
	for from := 0; ; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			return false
		}
		start := from + at
		from = start + len(name)
		if (start == 0 || !isInName(text[start-1])) && (from == len(text) || !isInName(text[from])) {
			return true
		}
	}
}
