package learn

import (
	"regexp"
	"slices"
	"strconv"

	"tfmodgen/internal/provider/hints"
)

// need is what a message about the presence of inputs asks for.
type need uint8

const (
	needOne     need = iota + 1 // one of the paths must be added
	needFewer                   // all but one must go
	needAll                     // all must be there
	needNone                    // none may be there
	needAtLeast                 // the one path must have count elements
)

// constraint is a message about which inputs are set, as opposed to their values.
type constraint struct {
	need  need
	paths []string
	count int
	// rule is set if the paths are a whole group.
	rule hints.Rule
}

// phrasing is one way in which a constraint is worded. Each group of its pattern is a list of paths, except one named
// count.
type phrasing struct {
	pattern *regexp.Regexp
	need    need
	rule    hints.Rule
	// withPlace means that the list leaves out the input which the message is attached to.
	withPlace bool
}

var phrasings = []phrasing{
	// The old SDK.
	{regexp.MustCompile("only one of `(.+?)` can be specified"), needFewer, hints.ExactlyOne, false},
	{regexp.MustCompile("^Invalid combination of arguments: .*one of `(.+?)` must be specified"), needOne, hints.ExactlyOne, false},
	{regexp.MustCompile("one of `([\\w.,]+)` must be specified"), needOne, hints.AtLeastOne, false},
	{regexp.MustCompile("all of `(.+?)` must be specified"), needAll, "", false},
	{regexp.MustCompile(`"([\w.]+)": conflicts with ([\w.]+)`), needFewer, "", false},
	{regexp.MustCompile(`Attribute (\S+) requires (?P<count>\d+) item minimum`), needAtLeast, "", false},
	{regexp.MustCompile(`The argument "([\w.]+)" is required`), needAll, "", false},
	{regexp.MustCompile(`Can't configure a value for "([\w.]+)"`), needNone, "", false},
	// The plugin framework.
	{regexp.MustCompile(`No attribute specified when one \(and only one\) of \[(.+)\] is required`), needOne, hints.ExactlyOne, true},
	{regexp.MustCompile(`\d+ attributes specified when one \(and only one\) of \[(.+)\] is required`), needFewer, hints.ExactlyOne, true},
	{regexp.MustCompile(`^Missing .*Exactly one of these attributes must be configured: \[(.+)\]`), needOne, hints.ExactlyOne, false},
	{regexp.MustCompile(`Exactly one of these attributes must be configured: \[(.+)\]`), needFewer, hints.ExactlyOne, false},
	{regexp.MustCompile(`At least one of these attributes must be configured: \[(.+)\]`), needOne, hints.AtLeastOne, false},
	{regexp.MustCompile(`At least one attribute out of \[(.+)\] must be specified`), needOne, hints.AtLeastOne, true},
	{regexp.MustCompile(`These attributes cannot be configured together: \[(.+)\]`), needFewer, hints.AtMostOne, false},
	{regexp.MustCompile(`These attributes must be configured together: \[(.+)\]`), needAll, "", false},
	{regexp.MustCompile(`Attribute "(.+?)" cannot be specified when "(.+)" is specified`), needFewer, "", false},
	{regexp.MustCompile(`Attribute "(.+?)" must be specified when "(.+)" is specified`), needAll, "", false},
	{regexp.MustCompile(`Attribute "(.+?)" must be (?:specified|configured|set) when `), needAll, "", false},
	{regexp.MustCompile(`Block (.+) must have a configuration value`), needAll, "", false},
	{regexp.MustCompile(`Must set a configuration value for the (.+) attribute`), needAll, "", false},
	{regexp.MustCompile(`: Attribute (.+?) (?:list|set|map) must contain at least (?P<count>\d+) elements`), needAtLeast, "", false},
}

// readConstraint returns nil if the diagnostic is not worded as any constraint is.
func readConstraint(c diagnostic) *constraint {
	for _, phrasing := range phrasings {
		match := phrasing.pattern.FindStringSubmatch(c.message)
		if match == nil {
			continue
		}
		d := &constraint{need: phrasing.need, rule: phrasing.rule}
		for i, text := range match[1:] {
			if phrasing.pattern.SubexpNames()[i+1] == "count" {
				d.count, _ = strconv.Atoi(text)
			} else {
				d.paths = append(d.paths, readPaths(text)...)
			}
		}
		place := c.place
		if c.origin != nil {
			place = c.argument
		}
		if phrasing.withPlace {
			d.paths = append(d.paths, ownerOf(match[1], place, d.paths)...)
		}
		if c.origin != nil {
			d.paths = c.origin.inputPaths(d.paths)
		}
		slices.Sort(d.paths)
		if d.paths = slices.Compact(d.paths); len(d.paths) > 0 {
			return d
		}
	}
	return nil
}

var firstStepUp = regexp.MustCompile(`^(.+?)\.<`)

// ownerOf finds the input whose validator gave the message. A relative path starts with it, as in own.<.other.
// Otherwise it is the place, unless that is only the block around the others.
func ownerOf(list, place string, others []string) []string {
	if own := firstStepUp.FindStringSubmatch(list); own != nil {
		paths := readPaths(own[1])
		return paths[max(len(paths)-1, 0):]
	}
	if slices.ContainsFunc(others, func(other string) bool { return within(other, place) }) {
		return nil
	}
	return []string{place}
}
