package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
)

// mostChoicesInDescription keeps a list of every country from burying a description.
const mostChoicesInDescription = 40

var groupSentences = map[hints.Rule]string{
	hints.ExactlyOne: "Set exactly one of %s.",
	hints.AtLeastOne: "Set at least one of %s.",
	hints.AtMostOne:  "Set at most one of %s.",
}

// Text is the provider's description of the field, from its schema or else from its page.
func (f *Field) Text() string { return cmp.Or(strings.TrimSpace(f.Description), f.PageText) }

// Text is the provider's description of the type, from its schema or else from its page.
func (r *Resource) Text() string {
	return cmp.Or(strings.TrimSpace(r.Description), r.Described().Description)
}

var blockOnly = regexp.MustCompile("^(?i)[a-z ]{0,25}`\\w+` (configuration )?blocks?\\.?$")

// OnlyNamesBlock reports whether the page says no more than "One or more `rule` blocks."
func (f *Field) OnlyNamesBlock() bool { return blockOnly.MatchString(f.PageText) }

// Describe joins what is known of a field: its deprecation, the provider's description and what was learned.
func (f *Field) Describe() string { return f.DescribeAs(f.Text()) }

// Remark is Describe without the provider's description, which is too long for a comment on a key.
func (f *Field) Remark() string { return f.DescribeAs("") }

// DescribeAs is Describe with other words for the provider's description.
func (f *Field) DescribeAs(description string) string {
	parts := []string{Deprecation(f.Docs), description}
	if slices.ContainsFunc(f.Allowed, func(choice string) bool { return !strings.Contains(description, choice) }) {
		parts = append(parts, "Allowed values: "+ListNames(f.Allowed, mostChoicesInDescription)+".")
	}
	for _, group := range f.Groups {
		if sentence := groupSentences[group.Rule]; sentence != "" {
			parts = append(parts, fmt.Sprintf(sentence, ListNames(group.Of, len(group.Of))))
		}
	}
	return Sentences(parts...)
}

// Deprecation gives "Deprecated." or "Deprecated: message", or "" for what is not deprecated. `tfmodgen lint` looks for
// this form.
func Deprecation(docs schema.Docs) string {
	message := strings.TrimSpace(docs.DeprecationMessage)
	switch {
	case !docs.Deprecated:
		return ""
	case message == "":
		return "Deprecated."
	default:
		return "Deprecated: " + message
	}
}

// Sentences joins the parts that are not empty, and puts a full stop between two that lack one.
func Sentences(parts ...string) string {
	var text string
	for _, part := range parts {
		switch part = strings.TrimSpace(part); {
		case part == "":
		case text == "":
			text = part
		case strings.ContainsAny(text[len(text)-1:], ".!?"):
			text += " " + part
		default:
			text += ". " + part
		}
	}
	return text
}

// ListNames puts the first few names into code spans, and counts the rest.
func ListNames(names []string, most int) string {
	shown := names[:min(len(names), most)]
	list := "`" + strings.Join(shown, "`, `") + "`"
	if more := len(names) - len(shown); more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}
