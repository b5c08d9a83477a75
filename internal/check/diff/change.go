// Package diff compares two libraries of modules, and finds the calls that the changes break. The libraries are
// built from two schemas (Compare), or read from their files (CompareFiles).
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// Part is the part of an interface that changed.
type Part string

const (
	Module Part = "module"
	Input  Part = "input"
	Output Part = "output"
	// Resource is an address in the module's state, or an argument of it.
	Resource Part = "resource"
	// Provider is an entry of required_providers.
	Provider Part = "provider"
	// Code is a blueprint's own code, which callers do not see.
	Code Part = "code"
)

// These stand where a plain module has the kind of its type.
const (
	BlueprintKind   schema.Kind = "blueprint"
	HandWrittenKind schema.Kind = "module"
)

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
	VersionsChanged  Effect = "versions"
	Renamed          Effect = "renamed"
	// Rewired is for an input or an output whose name now stands for something else.
	Rewired           Effect = "rewired"
	DefaultChanged    Effect = "default"
	NullChanged       Effect = "null"
	ValidationChanged Effect = "validation"
	// ValueChanged is for an argument or an output that has another value for the same call.
	ValueChanged Effect = "value"
	// InstancesChanged is for a resource that is made for other calls, or another number of times.
	InstancesChanged Effect = "instances"
	Moved            Effect = "moved"
	// MetaChanged is for a resource that has other dependencies, provisioners or protection.
	MetaChanged Effect = "meta-arguments"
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
	Path     string `json:"path"`
	Effect   Effect `json:"change"`
	Breaking bool   `json:"breaking"`
	Message  string `json:"message"`
	// To is the path or address that takes the place of Path, or the type that succeeds a deprecated one.
	To      string   `json:"to,omitempty"`
	Callers []Caller `json:"callers"`
	// Places holds the lines that a change to Code is about.
	Places []Place `json:"places,omitempty"`

	at place
	// after is the field as it is now, if it is still there.
	after *model.Field
	// meets, if set, says whether the change shows for one instance of a call, from the values that it passes.
	meets func(*wiring.Call) wiring.Verdict
	// constraint is the new one, for VersionsChanged.
	constraint string
}

// subject is the module that a change is in.
type subject struct {
	dir, name  string
	kind       schema.Kind
	variables  []*model.Variable
	allOutputs string
	// mapping is nil for a module that is built from a schema.
	mapping *wiring.Mapping
}

// wholeOf gives the place of a module that is built from a schema.
func wholeOf(module *model.Module, part Part) place {
	s := &subject{
		dir: module.Dir(), name: module.Name(), kind: module.Primary.Kind, variables: module.Variables,
		allOutputs: module.AllOutputs,
	}
	if module.Blueprint != nil {
		s.kind = BlueprintKind
	}
	return place{module: s, part: part}
}

// place is where a field is in the old module.
type place struct {
	module *subject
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

	// FromFiles is set by CompareFiles, and HasGenerated if some of its modules are generated.
	FromFiles, HasGenerated bool

	// folders names the modules that cannot be told by their path alone.
	folders []string
	// constraints holds the changes of providers' versions that break only a caller who pins an older one.
	constraints []*Change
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
		return cmp.Or(cmp.Compare(a.Module, b.Module), rank[a.Breaking]-rank[b.Breaking],
			rank[a.Part == Code]-rank[b.Part == Code], rank[b.Part == Resource]-rank[a.Part == Resource],
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Effect, b.Effect), slices.CompareFunc(a.Places, b.Places, comparePlaces))
	})
}

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}
