// Package diff compares the interfaces of two libraries of modules, and finds the calls that the changes break.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// Part is the part of an interface that changed.
type Part string

const (
	Module Part = "module"
	Input  Part = "input"
	Output Part = "output"
	// Code is a blueprint's own code, which callers do not see.
	Code Part = "code"
)

// BlueprintKind stands where a plain module has the kind of its type.
const BlueprintKind schema.Kind = "blueprint"

// Effect is what happened to it.
type Effect string

const (
	Added            Effect = "added"
	Removed          Effect = "removed"
	NowRequired      Effect = "required"
	NowOptional      Effect = "optional"
	TypeChanged      Effect = "type"
	ShapeChanged     Effect = "shape"
	LimitsTightened  Effect = "limits"
	NowSensitive     Effect = "sensitive"
	NotSensitive     Effect = "not-sensitive"
	NowEphemeral     Effect = "ephemeral"
	NotEphemeral     Effect = "not-ephemeral"
	NowDeprecated    Effect = "deprecated"
	TerraformVersion Effect = "terraform-version"
	// Refused is for Code that gen will not accept.
	Refused Effect = "refused"
)

// Change is one difference. What lies inside something added, removed or retyped is not listed again.
type Change struct {
	// Module is the module's folder in the library.
	Module string      `json:"module"`
	Kind   schema.Kind `json:"kind"`
	Type   string      `json:"type"`
	Part   Part        `json:"part"`
	// Path leads from the variable or output to the field. It is empty for a Module.
	Path     string   `json:"path"`
	Effect   Effect   `json:"change"`
	Breaking bool     `json:"breaking"`
	Message  string   `json:"message"`
	Callers  []Caller `json:"callers"`
	// Places holds the lines that a change to Code is about.
	Places []Place `json:"places,omitempty"`

	at place
	// after is the field as it is now, if it is still there.
	after *model.Field
}

// place is where a field is in the old module.
type place struct {
	module *model.Module
	part   Part
	names  []string
	// fields holds the old field for each name. The last is nil for a field that is new.
	fields []*model.Field
	// alsoInAll is set for a named output that a caller can read through the output `this` too.
	alsoInAll bool
}

func (p place) into(name string, old *model.Field) place {
	return place{p.module, p.part, append(slices.Clip(p.names), name), append(slices.Clip(p.fields), old), p.alsoInAll}
}

// Bump is the part of a semantic version that goes up.
type Bump string

const (
	None  Bump = "none"
	Patch Bump = "patch"
	Minor Bump = "minor"
	Major Bump = "major"
)

// Next gives the version after current. Before 1.0.0 the minor version marks a breaking change, and the patch all else.
func (b Bump) Next(current *version.Version) string {
	parts := current.Segments()
	major, minor, patch := parts[0], parts[1], parts[2]
	switch {
	case b == None:
		return current.Original()
	case b == Major && major > 0:
		major, minor, patch = major+1, 0, 0
	case b == Major || b == Minor && major > 0:
		minor, patch = minor+1, 0
	default:
		patch++
	}
	prefix := ""
	if current.Original()[0] == 'v' {
		prefix = "v"
	}
	return fmt.Sprintf("%s%d.%d.%d", prefix, major, minor, patch)
}

// Report is the result of a comparison.
type Report struct {
	// Changes is sorted by module, with each module's breaking changes first.
	Changes []*Change
	Bump    Bump
	// MajorUpgrade is set if callers of the old modules cannot simply take the new provider.
	MajorUpgrade bool
	// Calls is nil until FindCallers.
	Calls *Calls

	blueprints []string
}

// Breaking counts the breaking changes.
func (r *Report) Breaking() (n int) {
	for _, change := range r.Changes {
		if change.Breaking {
			n++
		}
	}
	return n
}

func sortChanges(changes []*Change) {
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(changes, func(a, b *Change) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), rank[a.Breaking]-rank[b.Breaking], rank[a.Part == Code]-rank[b.Part == Code],
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Effect, b.Effect), slices.CompareFunc(a.Places, b.Places, comparePlaces))
	})
}

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}
