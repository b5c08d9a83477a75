package diff

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
)

func (c *comparison) providers(module *subject, old, now []model.Requirement) {
	for _, after := range now {
		at := place{module: module, part: Provider, names: []string{sourceName(after.Source)}}
		i := slices.IndexFunc(old, func(r model.Requirement) bool { return sourceName(r.Source) == at.names[0] })
		var before model.Requirement
		if i >= 0 {
			before = old[i]
		} else if j := slices.IndexFunc(old, func(r model.Requirement) bool { return r.Name == after.Name }); j >= 0 {
			c.add(at, nil, Renamed, true, "takes the place of "+sourceName(old[j].Source))
		}
		for _, alias := range after.Aliases {
			if !slices.Contains(before.Aliases, alias) {
				c.add(at, nil, NowRequired, true, fmt.Sprintf("calls must now pass %s.%s", after.Name, alias))
			}
		}
		if before.Constraint == after.Constraint {
			continue
		}
		c.reworded = true
		message := changed(cmp.Or(before.Constraint, "any version"), cmp.Or(after.Constraint, "any version"))
		change := c.add(at, nil, VersionsChanged, i >= 0 && dropsMajor(before.Constraint, after.Constraint), message)
		change.constraint = after.Constraint
		if !change.Breaking {
			c.changes, c.constraints = c.changes[:len(c.changes)-1], append(c.constraints, change)
		}
	}
}

func sourceName(source string) string {
	if provider, err := addrs.ParseProvider(source); err == nil {
		return provider.String()
	}
	return source
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+){0,2}(-[\w.]+)?`)

// allowedBy lists versions that a constraint allows. go-version cannot intersect constraints, so it tries those at
// which this one or the other may start or end.
func allowedBy(constraint, other string) (allowed []*version.Version) {
	rules, _ := version.NewConstraint(constraint)
	for _, text := range versionNumber.FindAllString("0 "+constraint+" "+other, -1) {
		named, err := version.NewVersion(text)
		if err != nil {
			continue
		}
		for _, next := range []string{text, Patch.Next(named), Minor.Next(named), Major.Next(named)} {
			if candidate, err := version.NewVersion(next); err == nil && rules.Check(candidate) {
				allowed = append(allowed, candidate)
			}
		}
	}
	return allowed
}

func overlap(a, b string) bool {
	others := allowedBy(b, a)
	return slices.ContainsFunc(allowedBy(a, b), func(v *version.Version) bool {
		return slices.ContainsFunc(others, v.Equal)
	})
}

// dropsMajor reports whether the new constraint allows no release of some major version that the old one allowed.
// A dump has no version, and so a module that is made from one allows any: that says nothing of its callers.
func dropsMajor(old, now string) bool {
	kept := allowedBy(now, old)
	return old != "" && slices.ContainsFunc(allowedBy(old, now), func(v *version.Version) bool {
		return !slices.ContainsFunc(kept, func(other *version.Version) bool { return Major.Next(other) == Major.Next(v) })
	})
}

// pins finds the versions of providers that callers ask for.
type pins struct {
	// callers holds the calls of each local module, by its real folder.
	callers map[string][]*calls.Call
	dirs    map[string]*load.Dir
}

func newPins(found *calls.Found) *pins {
	p := &pins{map[string][]*calls.Call{}, map[string]*load.Dir{}}
	for _, call := range found.Calls {
		if call.Module.Origin == locate.LocalPath {
			dir := fspath.Real(call.Module.Dir)
			p.callers[dir] = append(p.callers[dir], call)
		}
	}
	return p
}

// hits lists what a new constraint shuts out, in the call's folder and in those that call it. A constraint breaks
// for certain. A lock file only needs init -upgrade.
func (p *pins) hits(call *calls.Call, change *Change) (hits []hit) {
	seen := map[string]bool{}
	for chain := []*calls.Call{call}; len(chain) > 0; chain = chain[1:] {
		real := chain[0].Dir
		if seen[real] {
			continue
		}
		seen[real], chain = true, append(chain, p.callers[real]...)
		if p.dirs[real] == nil {
			p.dirs[real], _ = load.Read(filepath.Dir(chain[0].Range.Filename))
		}
		for _, provider := range p.dirs[real].Providers {
			if sourceName(provider.Source) == change.Path && !overlap(provider.Version, change.constraint) {
				hits = append(hits, hit{provider.Range, true})
			}
		}
		locked, _ := p.dirs[real].LockedProviders()
		for _, provider := range locked {
			if sourceName(provider.Source) == change.Path && !overlap(provider.Version.String(), change.constraint) {
				hits = append(hits, hit{provider.Range, false})
			}
		}
	}
	return hits
}

func (p *pins) shutOut(call *calls.Call, change *Change) bool {
	return slices.ContainsFunc(p.hits(call, change), func(h hit) bool { return h.certain })
}
