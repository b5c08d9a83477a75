package sample

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// choicesCue ends where a list of allowed values starts.
	choicesCue = regexp.MustCompile(`(?i)\b(?:(?:possible|valid|allowed|supported|accepted|acceptable|available|permitted) (?:values?|options|choices|types)` +
		`(?: for \S+)?(?: are| is| includes?)?|(?:be|is|are|expected|equal) (?:any )?one of(?: the following(?: values)?| these)?|(?:must|can|should|may) be either|^one of)\s*:?\s*`)
	quotedItem  = regexp.MustCompile("^(?:\"((?:[^\"\\\\]|\\\\.)*)\"|'([^']*)'|`+([^`]*)`+)")
	bareItem    = regexp.MustCompile(`^[A-Za-z0-9](?:[\w./:+-]*\w)?`)
	itemJoint   = regexp.MustCompile(`^(?: \([^()]*\))?(?:\s*[,|;]\s*(?:or |and )?|\s+(?:or|and)\s+)`)
	shapeCue    = regexp.MustCompile("(?i)\\b(?:format|form|pattern)(?: is| of| should be| must be)?:?\\s*[`'\"]?(/{0,2}[a-z][\\w.]*/(?:[\\w.-]+/)*(?:\\{[^\\s`'\",]*\\}|<[^\\s`'\",]*>|\\*)[^\\s`'\",]*)")
	placeholder = regexp.MustCompile(`\{\{?[^{}]*\}\}?|<[^<>]*>|\[[A-Za-z_ -]+\]|\*`)
)

// FromDescription returns a value that a description spells out, or "".
func FromDescription(description string) string {
	// Most descriptions have no cue, and the patterns are too slow to try on them all.
	lower := strings.ToLower(description)
	has := func(word string) bool { return strings.Contains(lower, word) }
	if slices.ContainsFunc([]string{"value", "one of", "either", "options", "choices", "types"}, has) {
		if choices := Choices(description); len(choices) > 0 {
			return Likeliest(choices)[0]
		}
	}
	if has("/") {
		if shape := shapeCue.FindStringSubmatch(description); shape != nil {
			return FillIn(strings.TrimRight(shape[1], ".)"))
		}
	}
	switch {
	case has("rfc3339") || has("rfc 3339"):
		return timestamp
	case has("cron format"):
		return stringsByEnding["cron"]
	case has("cidr notation") || has("cidr format"):
		return cidr
	default:
		return ""
	}
}

// FillIn replaces the placeholders of a shape such as projects/{project}/topics/<topic>.
func FillIn(shape string) string { return placeholder.ReplaceAllString(shape, Word) }

// Choices returns the values that prose lists as the allowed ones.
func Choices(prose string) []string { return listAfter(choicesCue, prose) }

func listAfter(cues *regexp.Regexp, prose string) []string {
	for _, cue := range cues.FindAllStringIndex(prose, -1) {
		if items := listAt(prose[cue[1]:]); len(items) > 0 {
			return items
		}
	}
	return nil
}

// listAt reads the list that text starts with. Unquoted words count only if there are several, and the sentence ends
// with them.
func listAt(text string) (items []string) {
	isBracketed := strings.HasPrefix(text, "[")
	text = strings.TrimLeft(text, "[({*- \n")
	isQuoted := quotedItem.MatchString(text)
	if inside, _, isClosed := strings.Cut(text, "]"); isBracketed && isClosed && !isQuoted &&
		!strings.Contains(inside, ",") {
		return strings.Fields(inside)
	}
	for {
		if match := quotedItem.FindStringSubmatch(text); match != nil && isQuoted {
			items = append(items, strings.Trim(strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(match[1])+match[2]+match[3],
				`"`))
			text = text[len(match[0]):]
		} else if word := bareItem.FindString(text); word != "" && !isQuoted {
			items, text = append(items, word), text[len(word):]
		} else {
			break
		}
		if strings.HasPrefix(text, ", got") {
			text = ""
		} else if joint := itemJoint.FindString(text); joint != "" {
			text = text[len(joint):]
		} else if isQuoted {
			text = strings.TrimLeft(text, " ")
		} else {
			break
		}
	}
	if endsSentence := text == "" ||
		strings.ContainsAny(text[:1], ".])}\n"); !isQuoted && (len(items) < 2 || !endsSentence) {
		return nil
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// Likeliest puts last those choices that stand for no choice.
func Likeliest(choices []string) []string {
	rank := func(choice string) int {
		if lower := strings.ToLower(choice); strings.Contains(lower, "unspecified") || strings.Contains(lower, "unknown") {
			return 1
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(choices), func(a, b string) int { return rank(a) - rank(b) })
}
