package sample

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	patternCue = regexp.MustCompile(`(?i)(?:reg(?:ular )?ex(?:p|pression)?|pattern|match(?:es|ing)?)(?: of| is)?:?\s+`)
	anchored   = regexp.MustCompile(`\^\S*\$|\^\S+`)
	// In a message, unlike a description, "must be a or b" is nearly always about values.
	looseChoicesCue = regexp.MustCompile(`(?i)(?:must|should|can only|has to) be:? |expected:? |either `)
	// shownShape is an ID or an address that a message gives as a model.
	shownShape = regexp.MustCompile("(?:^|[\\s'\"`(])((?:/[\\w{<][^\\s'\"`/]*/|arn:|[a-z][a-z0-9+]*://|[a-z]\\w*/[{<])[^\\s'\"`]*)")
	shownValue = regexp.MustCompile("(?i)(?:e\\.g\\.?|for example|such as|example:|i\\.e\\.?|like)[,:]?\\s+[`'\"]?([^\\s`'\",)]+)")
	affixCue   = regexp.MustCompile("(?i)(?:(start|begin|prefix)|end|suffix)\\w*(?: with| of| by)?(?: the)?(?: prefix| suffix| string)?:? (?:\\(?[`'\"]([^`'\"]+)[`'\"]|([\\w./:-]*[./:_-][\\w./:-]*))")
	containCue = regexp.MustCompile("(?i)(?:to|must|should) (?:contain|include) (?:an? )?[`'\"]([^`'\"]+)[`'\"]")
	saysLength = regexp.MustCompile(`(?i)length|characters|chars|\blong|short|digits|bytes`)
	number     = regexp.MustCompile(`-?\b\d+(?:\.\d+)?\b`)
	// received is the end of a message that repeats what it was given.
	received       = regexp.MustCompile(`(?im)[,.:;]? \(?(?:got|received)\b.*$`)
	indexInPath    = regexp.MustCompile(`(\w)\.\d+\b([." ]|$)|\[\d+\]`)
	quotedText     = regexp.MustCompile("`([^`\n]+)`|\"([^\"\n]+)\"|'([^'\n]+)'|\\b([A-Z][A-Z0-9_]{2,})\\b")
	missingSegment = regexp.MustCompile("(?i)missing the [`'\"](\\w+)[`'\"] (?:element|segment)")
)

// AskedFor returns the strings that a provider's messages about one value spell out or describe, the likeliest first.
func AskedFor(messages []string) (texts []string) {
	var lengths []int
	var parts []string
	for _, message := range messages {
		lengths = append(lengths, lengthsIn(message)...)
	}
	for _, message := range messages {
		choices := Likeliest(Choices(message))
		if len(choices) == 0 {
			choices = listAfter(looseChoicesCue, message)
		}
		if texts = append(texts, choices...); len(choices) > 0 && !slices.Contains(parts, choices[0]) {
			parts = append(parts, choices[0])
		}
		for _, pattern := range patternsIn(message) {
			for _, length := range append([]int{0}, lengths...) {
				texts = append(texts, Matching(pattern, length)...)
			}
		}
		for _, cue := range []*regexp.Regexp{shownShape, shownValue} {
			for _, match := range cue.FindAllStringSubmatch(message, -1) {
				if !strings.ContainsAny(match[1], `\^$`) {
					texts = append(texts, completed(FillIn(strings.TrimRight(match[1], ".,:)"))))
				}
			}
		}
	}
	// Several lists about one value are for its parts.
	if len(parts) > 1 {
		for _, joint := range []string{"-", "_", ":"} {
			texts = append(texts, strings.Join(parts, joint), parts[1]+joint+parts[0])
		}
	}
	return texts
}

// completed ends a shape that is only a prefix.
func completed(shape string) string {
	if strings.HasSuffix(shape, "/") {
		return shape + Word
	}
	return shape
}

// patternsIn finds what may be regular expressions: after a word that announces one, or starting with ^.
func patternsIn(message string) (patterns []string) {
	for _, cue := range patternCue.FindAllStringIndex(message, -1) {
		rest, _, _ := strings.Cut(message[cue[1]:], "\n")
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			unquoted, _ := strconv.Unquote(quoted)
			patterns = append(patterns, unquoted)
			continue
		}
		rest = received.ReplaceAllString(rest, "")
		first, _, _ := strings.Cut(rest, " ")
		patterns = append(patterns, first, rest)
	}
	patterns = append(patterns, anchored.FindAllString(message, -1)...)
	var found []string
	for _, pattern := range patterns {
		// What closes the sentence may or may not be part of the pattern.
		trimmed := strings.Trim(strings.TrimRight(pattern, ".,:"), "'\"`/")
		for _, form := range []string{trimmed, strings.TrimSuffix(trimmed, ")"), strings.ReplaceAll(strings.TrimRight(trimmed, `")`), `\\`, `\`)} {
			if strings.ContainsAny(form, `^$[\+*|`) && !slices.Contains(found, form) {
				found = append(found, form)
			}
		}
	}
	return found
}

func lengthsIn(message string) (lengths []int) {
	if !saysLength.MatchString(message) {
		return nil
	}
	for _, text := range numbersIn(message) {
		if length, err := strconv.Atoi(text); err == nil && length > 0 && length <= longestMatch &&
			!slices.Contains(lengths, length) {
			lengths = append(lengths, length)
		}
	}
	return lengths[:min(len(lengths), 3)]
}

func numbersIn(message string) []string {
	return number.FindAllString(indexInPath.ReplaceAllString(received.ReplaceAllString(message, ""), "$1$2"), -1)
}

// RoundNumbers are worth a try when a message names no number that will do.
var RoundNumbers = strings.Fields("1 0 2 3 4 5 7 8 10 15 16 20 30 32 50 60 64 100 128 256 300 512 1000 1024 2048 3600 4096 10000 65000 86400 0.5 -1")

// NumbersIn returns the numbers that a text names, and then their neighbours, since a bound may be exclusive.
func NumbersIn(text string) (numbers []string) {
	var neighbours []string
	for _, found := range numbersIn(text) {
		value, _ := strconv.ParseFloat(found, 64)
		for i, near := range []float64{value, value + 1, value - 1} {
			if spelled := strconv.FormatFloat(near, 'f', -1, 64); i == 0 {
				numbers = append(numbers, spelled)
			} else {
				neighbours = append(neighbours, spelled)
			}
		}
	}
	return append(numbers, neighbours...)
}

// Amended returns changes to a refused string that a message about it suggests.
func Amended(text, message string) (texts []string) {
	affixed := text
	for _, match := range affixCue.FindAllStringSubmatch(message, -1) {
		affix := match[2] + strings.TrimRight(match[3], ".")
		if match[1] != "" && !strings.HasPrefix(text, affix) {
			affixed, texts = affix+affixed, append(texts, affix+text, affix+strings.Repeat("0", 17), affix+"12345678")
		} else if match[1] == "" && !strings.HasSuffix(text, affix) {
			affixed, texts = affixed+affix, append(texts, text+affix)
		}
	}
	if affixed != text {
		texts = append([]string{affixed}, texts...)
	}
	if match := containCue.FindStringSubmatch(message); match != nil && !strings.Contains(text, match[1]) {
		texts = append(texts, text+match[1]+Word)
	}
	if match := missingSegment.FindStringSubmatch(message); match != nil {
		texts = append(texts, text+"/"+match[1]+"/"+Word)
	}
	for _, length := range lengthsIn(message) {
		if strings.Contains(message, "digit") {
			texts = append(texts, Cycle("1234567890", length))
		}
		if length > len(text) {
			texts = append(texts, text+Cycle("1234567890", length-len(text)))
		} else if length > 1 || !strings.Contains(message, "1 - ") {
			texts = append(texts, Cycle(text, length))
		}
	}
	if lower := strings.ToLower(message); strings.Contains(lower, "upper") || strings.Contains(lower, "capital") {
		texts = append(texts, strings.ToUpper(text))
	}
	return texts
}

// Quoted returns whatever a text sets in quotes or capitals, and its numbers.
func Quoted(text string) (texts []string) {
	for _, match := range quotedText.FindAllStringSubmatch(text, -1) {
		if quoted := strings.Join(match[1:], ""); len(quoted) < 200 && !slices.Contains(texts, quoted) {
			texts = append(texts, FillIn(quoted))
		}
	}
	numbers := numbersIn(text)
	return append(texts[:min(len(texts), 16)], numbers[:min(len(numbers), 4)]...)
}
