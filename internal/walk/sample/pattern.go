package sample

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// longestMatch bounds the text that nested repeats can ask for.
const longestMatch = 4096

// Matching returns strings that match a regular expression, the most readable first. If
// length is above 0, they are stretched to it where the pattern allows.
func Matching(pattern string, length int) []string {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	var matches []string
	for _, style := range []speller{{wordy: true}, {wordy: true, branch: 1}, {wordy: true, optionals: true}, {}, {branch: 2}} {
		text := style.spell(tree)
		if len(text) < length {
			style.stretch = length - len(text)
			text = style.spell(tree)
		}
		// [a-z][a-z0-9]+ gives "aexample", where the word alone may do.
		for _, text := range []string{seams.Replace(text), text} {
			if text != "" && len(text) >= length && compiled.MatchString(text) && !slices.Contains(matches, text) {
				matches = append(matches, text)
			}
		}
	}
	return matches
}

var seams = strings.NewReplacer("aexamplea", Word, "aexample", Word, "examplea", Word)

// speller makes one string of a pattern's language.
type speller struct {
	wordy     bool // spell a word where a repeat allows one
	optionals bool // include what may be left out
	branch    int  // which alternative to take
	stretch   int  // characters still to be added
}

func (s *speller) spell(node *syntax.Regexp) string {
	switch node.Op {
	case syntax.OpLiteral:
		if node.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(node.Rune))
		}
		return string(node.Rune)
	case syntax.OpCharClass:
		return pick(node)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		// Where it stands alone, it is nearly always a dot that was not escaped.
		return "."
	case syntax.OpCapture:
		return s.spell(node.Sub[0])
	case syntax.OpAlternate:
		return s.spell(node.Sub[min(s.branch, len(node.Sub)-1)])
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range node.Sub {
			text.WriteString(s.spell(part))
		}
		return text.String()
	case syntax.OpQuest:
		return s.repeat(node.Sub[0], 0, 1)
	case syntax.OpStar:
		return s.repeat(node.Sub[0], 0, longestMatch)
	case syntax.OpPlus:
		return s.repeat(node.Sub[0], 1, longestMatch)
	case syntax.OpRepeat:
		if node.Max < 0 {
			return s.repeat(node.Sub[0], node.Min, longestMatch)
		}
		return s.repeat(node.Sub[0], node.Min, node.Max)
	default:
		return ""
	}
}

func (s *speller) repeat(node *syntax.Regexp, least, most int) string {
	if !slices.Contains([]syntax.Op{syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL}, node.Op) {
		if least == 0 && !s.optionals && s.stretch == 0 {
			return ""
		}
		part := s.spell(node)
		times := max(least, 1)
		for ; s.stretch > 0 && part != "" && times < most; times++ {
			s.stretch = max(s.stretch-len(part), 0)
		}
		return strings.Repeat(part, min(times, longestMatch/max(len(part), 1)))
	}
	alphabet, count := pick(node), least
	switch {
	case accepts(node, Word) && s.wordy && least <= len(Word) && most >= len(Word):
		alphabet, count = Word, len(Word)
	case accepts(node, "0123456789") && (least > 1 || !accepts(node, "a")):
		alphabet = "1234567890"
	}
	if s.optionals {
		count = max(count, 1)
	}
	extra := max(min(s.stretch, most-count), 0)
	s.stretch -= extra
	return Cycle(alphabet, count+extra)
}

// Cycle repeats or cuts text to a number of characters.
func Cycle(text string, length int) string {
	letters := []rune(text)
	if len(letters) == 0 {
		return ""
	}
	return string(slices.Repeat(letters, length/len(letters)+1)[:length])
}

func accepts(class *syntax.Regexp, text string) bool {
	return class.Op != syntax.OpCharClass || !strings.ContainsFunc(text, func(r rune) bool {
		for bounds := range slices.Chunk(class.Rune, 2) {
			if bounds[0] <= r && r <= bounds[1] {
				return false
			}
		}
		return true
	})
}

// pick chooses the plainest character of a class.
func pick(class *syntax.Regexp) string {
	for _, letter := range "aA10" {
		if accepts(class, string(letter)) {
			return string(letter)
		}
	}
	for letter := '!'; letter <= '~'; letter++ {
		if accepts(class, string(letter)) {
			return string(letter)
		}
	}
	switch {
	case accepts(class, " "):
		return " "
	case len(class.Rune) == 0:
		return ""
	default:
		return string(class.Rune[0])
	}
}
