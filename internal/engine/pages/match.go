package pages

import (
	"fmt"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/descriptions"
)

// matcher gives the fields of one type their text from a page.
type matcher struct {
	sections []*section
	// described caches describe, since one entry may serve thousands of fields.
	described map[*entry]string
	// distinct holds one of each set of texts, by its contents.
	distinct map[string]*texts
}

// texts is what a page says of an object's fields and of all inside them. Equal ones are one value.
type texts struct{ fields []fieldText }

type fieldText struct {
	name, text string
	inner      *texts // nil if nothing inside it is described
}

// match returns the text for each field that the schema does not describe.
func match(p *page, fields []*model.Field) descriptions.Type {
	index := indexObjects(fields)
	index.claimSections(p.sections)
	m := matcher{sections: p.sections, described: map[*entry]string{}, distinct: map[string]*texts{}}
	found := descriptions.Type{Fields: map[string]string{}, SameAs: map[string]string{}}
	m.object(index.root).save(&found, "", map[*texts]string{})
	return found
}

func (m *matcher) object(o *object) *texts {
	arguments, exported := o.strongest(false), o.strongest(true)
	var fields []fieldText
	var contents strings.Builder
	for _, field := range o.fields {
		first, second := arguments, exported
		if field.Role == model.ReadOnly {
			first, second = exported, arguments
		}
		own, isListed := m.entryIn(first, o, field)
		if !isListed {
			own, isListed = m.entryIn(second, o, field)
		}
		found := fieldText{name: field.Name}
		if own != nil && strings.TrimSpace(field.Description) == "" {
			found.text = m.text(own, field)
		}
		if inner := o.inner[field.Name]; inner != nil {
			if own != nil || !isListed {
				inner.followEntry(own, m.sections)
			}
			found.inner = m.object(inner)
		}
		if found.text != "" || found.inner != nil {
			fields = append(fields, found)
			fmt.Fprintf(&contents, "%q%q%p", found.name, found.text, found.inner)
		}
	}
	if fields != nil && m.distinct[contents.String()] == nil {
		m.distinct[contents.String()] = &texts{fields: fields}
	}
	return m.distinct[contents.String()]
}

// entryIn finds a field's entry. Sections with an equal claim to a block must agree, or there is none;
// the top level's sections complete each other.
func (m *matcher) entryIn(sections []*section, o *object, field *model.Field) (own *entry, isListed bool) {
	for _, s := range sections {
		switch other := s.entries[field.Name]; {
		case other == nil:
		case own == nil:
			own = other
		case o.parent != nil && m.text(own, field) != m.text(other, field):
			return nil, true
		}
	}
	return own, own != nil
}

func (m *matcher) text(e *entry, field *model.Field) string {
	if len(field.Fields) == 0 && len(e.items) > 0 && !strings.HasSuffix(e.text, ".") {
		values := make([]string, len(e.items))
		for i, item := range e.items {
			values[i] = strings.TrimRight(item, ".,;")
		}
		return describe(e.text + " " + strings.Join(values, "; ") + ".")
	}
	if _, isKnown := m.described[e]; !isKnown {
		m.described[e] = describe(e.text)
		if len(e.links) > 0 {
			m.described[e] = strings.TrimSpace(closingPointer.ReplaceAllString(m.described[e], "$1"))
		}
	}
	return m.described[e]
}

// save writes the texts by path. saved holds the path under which each set was first written.
func (t *texts) save(into *descriptions.Type, above string, saved map[*texts]string) {
	if t == nil {
		return
	}
	for _, field := range t.fields {
		path := above + field.name
		if field.text != "" {
			into.Fields[path] = field.text
		}
		if earlier, isSaved := saved[field.inner]; isSaved {
			into.SameAs[path] = earlier
		} else if field.inner != nil {
			saved[field.inner] = path
			field.inner.save(into, path+".", saved)
		}
	}
}
