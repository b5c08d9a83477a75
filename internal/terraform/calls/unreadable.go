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

// Unreadable is something that the user wrote and that could not be read, so that its call is not fully checked.
// A value that is only known at plan time is not unreadable.
type Unreadable struct {
	Reason Reason
	// File is the data file that the reason speaks of, or "".
	File string
}

func (u *Unreadable) String() string {
	if u.File == "" {
		return string(u.Reason)
	}
	return string(u.Reason) + " (" + filepath.ToSlash(u.File) + ")"
}

// unread gives an unknown value that carries the cause, if there is one, to wherever it is passed.
func unread(cause *Unreadable) Value {
	if cause == nil {
		return unknown
	}
	return Value{{Kind: Unknown, unreadable: cause, holdsUnreadable: true}}
}

var tooLarge = unread(&Unreadable{Reason: TooLargeToFollow})

// unreadableIn says why the first unreadable one of the values is so. It does not look inside them.
func unreadableIn(values ...Value) *Unreadable {
	for _, value := range values {
		for _, shape := range value {
			if shape.unreadable != nil {
				return shape.unreadable
			}
		}
	}
	return nil
}

// unreadableBehind says what is lost in a function that is not followed: what was already unreadable in its
// arguments, or else the keys that they hold.
func unreadableBehind(args []Value) *Unreadable {
	for _, arg := range args {
		if cause := arg.firstUnreadable(); cause != nil {
			return cause
		}
	}
	if slices.ContainsFunc(args, Value.holdsKeys) {
		return &Unreadable{Reason: FunctionNotFollowed}
	}
	return nil
}

// firstUnreadable looks at any depth.
func (v Value) firstUnreadable() *Unreadable {
	for _, shape := range v {
		if shape.unreadable != nil {
			return shape.unreadable
		}
		for i := 0; shape.holdsUnreadable && i < len(shape.Entries); i++ {
			if cause := shape.Entries[i].Value.firstUnreadable(); cause != nil {
				return cause
			}
		}
	}
	return nil
}

// withUnreadable marks a new collection as lacking entries that could not be read.
func (v Value) withUnreadable(cause *Unreadable) Value {
	if cause != nil {
		v[0].unreadable, v[0].holdsUnreadable, v[0].Open = cause, true, true
	}
	return v
}

// mayBeMissing is for a value under try or a condition, where a file that does not exist is as the author meant.
func (v Value) mayBeMissing() Value {
	result := slices.Clone(v)
	for i, shape := range v {
		if shape.Kind == Unknown && shape.unreadable != nil && shape.unreadable.Reason == DataMissing {
			result[i] = unknown[0]
		}
	}
	return result
}

// unreadableKeys looks only where the type has keys to check. Unread text for a string input hides no mistake.
func (v Value) unreadableKeys(wanted *Type) *Unreadable {
	if wanted == nil {
		return nil
	}
	for _, shape := range v {
		if !shape.holdsUnreadable {
			continue
		}
		if shape.unreadable != nil {
			return shape.unreadable
		}
		for i, entry := range shape.Entries {
			inner := wanted.of(entry, i)
			if entry.Key == nil && wanted.Fields != nil {
				// The key itself may be what could not be read.
				inner = wanted
			}
			if cause := entry.Value.unreadableKeys(inner); cause != nil {
				return cause
			}
		}
	}
	return nil
}
