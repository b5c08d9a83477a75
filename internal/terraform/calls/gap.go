package calls

import (
	"path/filepath"
	"slices"
)

// Reason says why code was not read. Each locate.Miss is one too.
type Reason string

// The reasons. Each reads as a message about a call.
const (
	SourceNotStatic     Reason = "its source or version is not static"
	NoModule            Reason = "there is no module at its source"
	ModuleBroken        Reason = "the module has a file that does not parse"
	NotGenerated        Reason = "its source is not local; run terragrunt stack generate"
	NoUnit              Reason = "there is no Terragrunt unit or stack at its source"
	StackComponent      Reason = "components of Terraform Stacks are not read"
	StackExtended       Reason = "the units that an include or autoinclude adds to a stack are not read"
	IncludeNotFound     Reason = "a file that it includes cannot be found or read"
	PathNotStatic       Reason = "it passes data from a file whose path is not static"
	DataNotLiteral      Reason = "it passes data that is not decoded straight from a YAML or JSON file"
	FunctionNotFollowed Reason = "it passes an object through a function that is not followed"
	DataMissing         Reason = "it passes data from a file that does not exist"
	DataBroken          Reason = "it passes data from a file that cannot be read or does not parse"
	TooLargeToFollow    Reason = "what it passes is too large to follow"
)

// Gap is something that the user wrote and that could not be read. A value that is only known at plan time is not one.
type Gap struct {
	Reason Reason
	// File is the data file that the reason speaks of, or "".
	File string
}

func (g *Gap) String() string {
	if g.File == "" {
		return string(g.Reason)
	}
	return string(g.Reason) + " (" + filepath.ToSlash(g.File) + ")"
}

// unread is an unknown value that carries the gap, if there is one, to wherever it is passed.
func unread(gap *Gap) Value {
	if gap == nil {
		return unknown
	}
	return Value{{Kind: Unknown, gap: gap, holdsGap: true}}
}

var tooLarge = unread(&Gap{Reason: TooLargeToFollow})

// gapIn gives the gap of the first of the values that has one at its top.
func gapIn(values ...Value) *Gap {
	for _, value := range values {
		for _, shape := range value {
			if shape.gap != nil {
				return shape.gap
			}
		}
	}
	return nil
}

// gapBehind gives the gap in the result of a function that is not followed: what its arguments lacked, or else their keys.
func gapBehind(args []Value) *Gap {
	for _, arg := range args {
		if gap := arg.firstGap(); gap != nil {
			return gap
		}
	}
	if slices.ContainsFunc(args, Value.holdsKeys) {
		return &Gap{Reason: FunctionNotFollowed}
	}
	return nil
}

// firstGap looks at any depth.
func (v Value) firstGap() *Gap {
	for _, shape := range v {
		if shape.gap != nil {
			return shape.gap
		}
		for i := 0; shape.holdsGap && i < len(shape.Entries); i++ {
			if gap := shape.Entries[i].Value.firstGap(); gap != nil {
				return gap
			}
		}
	}
	return nil
}

// withGap marks a new collection as lacking the entries that are in the gap.
func (v Value) withGap(gap *Gap) Value {
	if gap != nil {
		v[0].gap, v[0].holdsGap, v[0].Open = gap, true, true
	}
	return v
}

// mayBeMissing is for a value under try or a condition, where a file that does not exist is as the author meant.
func (v Value) mayBeMissing() Value {
	result := slices.Clone(v)
	for i, shape := range v {
		if shape.Kind == Unknown && shape.gap != nil && shape.gap.Reason == DataMissing {
			result[i] = unknown[0]
		}
	}
	return result
}

// gapWithKeys finds a gap where the type has keys to check. Unread text for a string input hides no mistake.
func (v Value) gapWithKeys(wanted *Type) *Gap {
	if wanted == nil {
		return nil
	}
	for _, shape := range v {
		if !shape.holdsGap {
			continue
		}
		if shape.gap != nil {
			return shape.gap
		}
		for i, entry := range shape.Entries {
			inner := wanted.of(entry, i)
			if entry.Key == nil && wanted.Fields != nil {
				// The key itself may come from the gap.
				inner = wanted
			}
			if gap := entry.Value.gapWithKeys(inner); gap != nil {
				return gap
			}
		}
	}
	return nil
}
