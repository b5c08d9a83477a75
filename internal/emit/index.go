package emit

import (
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

const longestSummary = 160

// IndexEntry is one module in a provider's index.
type IndexEntry struct {
	Kind            schema.Kind
	Type            string
	Source, Version string
	Summary         string
}

var indexHeadings = map[schema.Kind]string{
	schema.Resource: "Resources", schema.Data: "Data sources", schema.Ephemeral: "Ephemeral resources",
}

// Summary gives the plain text that stands beside a module in the index.
func Summary(module *model.Module) string {
	if module.Blueprint != nil { // it is in no index
		return ""
	}
	summary := oneLine(module.Primary.Text())
	if end := strings.Index(summary, ". "); end >= 0 {
		summary = summary[:end+1]
	}
	if runes := []rune(summary); len(runes) > longestSummary {
		summary = string(runes[:longestSummary]) + "…"
	}
	if module.Primary.Deprecated {
		return strings.TrimSpace("Deprecated. " + summary)
	}
	return summary
}

// Index returns the README of a provider's folder. entries must be sorted by type.
func Index(folder string, entries []IndexEntry) []byte {
	p := newPage(Generated)
	p.paragraph("# ", prose(folder), " modules")
	first := entries[0]
	oneRelease := !slices.ContainsFunc(entries, func(e IndexEntry) bool {
		return e.Source != first.Source || e.Version != first.Version
	})
	if oneRelease {
		p.paragraph("Generated from ", providerRelease(first.Source, first.Version), ".")
	}
	for _, kind := range schema.Kinds {
		isFirst := true
		for _, entry := range entries {
			if entry.Kind != kind {
				continue
			}
			if isFirst {
				p.paragraph("## ", indexHeadings[kind], "\n")
				isFirst = false
			}
			p.add("- [", code(entry.Type), "](", kind.Folder(), "/", entry.Type, "/README.md)")
			if !oneRelease {
				p.add(" (", providerRelease(entry.Source, entry.Version), ")")
			}
			if entry.Summary != "" {
				p.add(": ", prose(entry.Summary))
			}
			p.line()
		}
	}
	return p.Bytes()
}
