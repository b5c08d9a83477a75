package pages

import (
	"slices"
)

// claim says that a section may describe an object's fields.
type claim struct {
	*section
	// evidence is the sum of the weights below.
	evidence int
	// byNameAlone means that the object is nested, shares its name with others, and nothing else points to it.
	byNameAlone bool
}

// The weights of evidence. A name outweighs a link, since links are often copied with the wrong target.
const (
	byMention = 1 // the object's own entry names the block that the section is about
	byOutline = 1 // the section stands under a heading that names the object's parent
	byLink    = 2 // the object's own entry links to the section
	byPath    = 2 // for each name of the object's path that the section gives, beyond the last
	byName    = 4
	byNesting = 100 // the section is indented under the object's own entry
)

// closeFit is the fit from which a section is taken to be about an object on its names alone.
const closeFit = 0.6

// claimSections gives each section to the objects that it is about, if any can be told.
func (index *objects) claimSections(sections []*section) {
	var last *section // the latest section that had owners, unless a block of unknown name came after it
	var owners []naming
	for _, s := range sections {
		isNewBlock := s.heading != "" || s.opensBlock()
		found := index.titled(s)
		switch {
		case s.opensReference && !s.opensBlock() && (found == nil || index.root.holdsMost(s)):
			found = []naming{{index.root, 1}}
		case found != nil:
		case !isNewBlock && last != nil && owners[0].holdsMost(s) && !repeats(last, s):
			for name, more := range s.entries {
				last.add(name, *more)
			}
			continue
		case !s.opensBlock() && index.extendsRoot(s):
			found = []naming{{index.root, 1}}
		default:
			found = index.alike(s)
		}
		for _, owner := range found {
			owner.claims = append(owner.claims,
				claim{s, owner.evidence(s), owner.names <= 1 && len(found) > 1 && owner.parent != index.root})
		}
		if found != nil {
			last, owners = s, found
		} else if isNewBlock {
			last = nil
		}
	}
}

func (n naming) evidence(s *section) int {
	if n.names == 0 {
		return 0
	}
	evidence := byName + byPath*(n.names-1)
	if n.parent != nil && n.parent.name != "" && slices.ContainsFunc(s.outline, n.parent.isNamedBy) {
		evidence += byOutline
	}
	return evidence
}

func (o *object) isNamedBy(heading string) bool {
	return squash(heading) == squash(o.name) || slices.Contains(spans(heading), o.name) ||
		squash(headingSuffix.ReplaceAllString(headingSuffix.ReplaceAllString(heading, ""), "")) == squash(o.name)
}

// titled finds the objects that the section's lead-in or heading names, and that it fits.
// Of several with that name, one that it fits badly has a section of its own, or none.
func (index *objects) titled(s *section) []naming {
	var best []naming
	var bestFit float64
	for _, title := range []string{s.leadIn, s.heading} {
		found, fit := index.named(title), 0.0
		for _, candidate := range found {
			if 3*candidate.shared(s) >= len(s.entries) {
				fit = max(fit, candidate.fit(s))
			}
		}
		found = slices.DeleteFunc(found, func(candidate naming) bool { return candidate.fit(s) < min(fit, closeFit) })
		if fit > bestFit || fit > 0 && fit == bestFit && found[0].names > best[0].names {
			best, bestFit = found, fit
		}
	}
	return best
}

// alike finds the objects that a section with no usable title lists the fields of. They must all have one name.
func (index *objects) alike(s *section) []naming {
	var best []naming
	bestFit := closeFit
	for _, o := range index.all {
		if o.shared(s) < 2 {
			continue
		}
		if fit := o.fit(s); fit > bestFit {
			best, bestFit = []naming{{o, 0}}, fit
		} else if fit == bestFit {
			best = append(best, naming{o, 0})
		}
	}
	if slices.ContainsFunc(best, func(n naming) bool { return n.name != best[0].name }) {
		return nil
	}
	return best
}

// extendsRoot reports whether a section lists top-level fields that no earlier one has.
func (index *objects) extendsRoot(s *section) bool {
	return 5*index.root.shared(s) >= 4*len(s.entries) &&
		!slices.ContainsFunc(index.root.claims, func(c claim) bool {
			return c.exported == s.exported && repeats(c.section, s)
		})
}

// repeats reports whether most of a section's names were in an earlier one, which makes it another block's.
func repeats(earlier, s *section) bool {
	count := 0
	for name := range s.entries {
		if earlier.entries[name] != nil {
			count++
		}
	}
	return 2*count > len(s.entries)
}

// followEntry adds the claims that follow from the object's own entry in its parent's section.
// If it has none, the page does not cover it, and a section with its name is about a namesake.
func (o *object) followEntry(own *entry, sections []*section) {
	if own == nil {
		o.claims = slices.DeleteFunc(o.claims, func(c claim) bool { return c.byNameAlone })
		return
	}
	if o.shared(own.nested) > 0 {
		o.claims = append(o.claims, claim{section: own.nested, evidence: byNesting})
	}
	var mentioned []string
	if namesBlock.MatchString(own.text) {
		mentioned = spans(own.text[:namesBlock.FindStringIndex(own.text)[0]+1])
		mentioned = mentioned[max(len(mentioned)-1, 0):]
	}
	for _, s := range sections {
		var evidence int
		switch {
		case slices.ContainsFunc(own.links, s.hasAnchor) && o.holdsMost(s):
			evidence = byLink
		case len(mentioned) > 0 && mentioned[0] != o.name && slices.Contains(spans(s.leadIn), mentioned[0]) &&
			o.fit(s) >= closeFit:
			evidence = byMention
		default:
			continue
		}
		if i := slices.IndexFunc(o.claims, func(c claim) bool { return c.section == s }); i >= 0 {
			o.claims[i].evidence += evidence
		} else {
			o.claims = append(o.claims, claim{section: s, evidence: evidence})
		}
	}
}

func (s *section) hasAnchor(anchor string) bool { return slices.Contains(s.anchors, anchor) }

// strongest returns the sections of arguments, or of exported attributes, with the best claim to the object.
func (o *object) strongest(exported bool) []*section {
	var best []*section
	bestScore := 0.0
	for _, c := range o.claims {
		if c.exported != exported {
			continue
		}
		// Fit is at most 1, so it only decides between equal evidence.
		score := float64(c.evidence) + o.fit(c.section)
		if o.parent == nil || score == bestScore {
			best = append(best, c.section)
		} else if score > bestScore {
			best, bestScore = []*section{c.section}, score
		}
	}
	return best
}
