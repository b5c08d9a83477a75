package pages

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"tfmodgen/internal/model"
)

const separators = " -–—:"

var (
	// The module's own README tells all of these, from the schema.
	schemaFact = regexp.MustCompile(`(?i)^(optional|required|computed|output|read-only|sensitive|deprecated|write-only|` +
		`string|number|int|integer|bool|boolean|dynamic|object|(block|attributes|list|set|map)( (list|set|map|of .*))?|(min|max): \d+|see (below|above).*|)$`)

	// closingPointer is what is left of "See [Rule](#rule)." once the link is gone.
	closingPointer = regexp.MustCompile(`(^|[.!?] )See [^.\[]*\.?$`)

	// Pointers to other parts of the page lead nowhere in a module.
	pointers = []struct {
		form *regexp.Regexp
		with string
	}{
		{regexp.MustCompile(`(?i) ?\((see |as )?((documented|defined|described|detailed) )?(below|above)[^()]*\)`), ""},
		{regexp.MustCompile(`(?i)(^|[.!?] )(see|refer to|(its |the )?(structure|fields?) (is |are )?(documented|defined|described)|documented|defined|described|detailed)\b[^.]*\b(below|above)\b[^.]*(\.|$)`), "$1"},
		{regexp.MustCompile(`(?i),? (as |which (is|are) )?(defined|documented|described|detailed|specified) (below|above)(\.|$)`), "."},
		{regexp.MustCompile(`(?i),? as (defined|documented|described|detailed) (below|above)\b`), ""},
		// What the colon introduces is not part of the text.
		{regexp.MustCompile(`([.!?]) [^.!?]*:$`), "$1"},
	}
)

// describe turns what follows a name in a list into a description that stands alone.
func describe(text string) string {
	text, remarks := cutRemarks(text)
	for _, pointer := range pointers {
		if lower := strings.ToLower(text); strings.Contains(lower, "below") || strings.Contains(lower, "above") ||
			strings.HasSuffix(text, ":") {
			text = strings.TrimSpace(pointer.form.ReplaceAllString(text, pointer.with))
		}
	}
	text = strings.Join(strings.Fields(strings.TrimRight(text, ":")), " ")
	if strings.Trim(text, ".") == "" {
		text = ""
	}
	return model.Sentences(text, remarks)
}

// cutRemarks takes "(Optional, Forces new resource)" from the front, and returns as a sentence what the schema does not
// tell.
func cutRemarks(text string) (rest, remarks string) {
	var kept []string
	for {
		text = strings.TrimLeft(text, separators)
		end := closingParenthesis(text)
		if end < 0 {
			break
		}
		for remark := range strings.SplitSeq(text[1:end], ", ") {
			if remark = strings.TrimSpace(remark); !schemaFact.MatchString(remark) {
				kept = append(kept, remark)
			}
		}
		text = strings.TrimPrefix(text[end+1:], ".")
	}
	if len(kept) == 0 {
		return text, ""
	}
	remarks = strings.TrimSuffix(strings.Join(kept, ", "), ".") + "."
	first, size := utf8.DecodeRuneInString(remarks)
	return text, string(unicode.ToUpper(first)) + remarks[size:]
}

// closingParenthesis finds the match of the parenthesis that text starts with, or returns -1.
func closingParenthesis(text string) int {
	if !strings.HasPrefix(text, "(") {
		return -1
	}
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
