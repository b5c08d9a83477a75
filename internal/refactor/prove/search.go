package prove

import (
	"fmt"
	"slices"
)

// fault is an error or a difference that a check has found.
type fault struct {
	message string
	// suspect is the part in which it shows, or noPart. The cause can lie in another, which that one reads.
	suspect int
	// certain says that it does not.
	certain bool
	effect  effect
	// isOld, if set, reports whether the check with no part, which may come later, has shown the same.
	isOld func() bool
}

const noPart = -1

// search parts the parts that make a fault from those that do not. A check is slow, so it follows the places
// of the faults, and falls back on halving. Whatever it keeps has passed one check together.
type search struct {
	check   func(parts []int) ([]fault, error)
	kept    []int
	putBack map[int]string
	// remaining holds the faults of a check with no part, which is made once, at the first fault.
	remaining  []fault
	hasControl bool
}

func (s *search) run(groups ...[]int) error {
	for _, group := range groups {
		if err := s.try(group); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) try(group []int) error {
	if len(group) == 0 || len(s.remaining) > 0 {
		return nil
	}
	all := slices.Concat(s.kept, group)
	faults, err := s.check(all)
	if err != nil || len(faults) == 0 {
		s.kept = all
		return err
	}
	if !s.hasControl {
		s.hasControl = true
		if s.remaining, err = s.check(nil); err != nil || len(s.remaining) > 0 {
			return err
		}
	}
	if faults = slices.DeleteFunc(faults, func(f fault) bool { return f.isOld != nil && f.isOld() }); len(faults) == 0 {
		return s.try(group)
	}
	if len(group) == 1 {
		s.putBack[group[0]] = reason(faults, group[0])
		return nil
	}
	var suspects, others []int
	for _, i := range group {
		switch {
		case slices.ContainsFunc(faults, func(f fault) bool { return f.suspect == i && f.certain }):
			s.putBack[i] = reason(faults, i)
		case slices.ContainsFunc(faults, func(f fault) bool { return f.suspect == i }):
			suspects = append(suspects, i)
		default:
			others = append(others, i)
		}
	}
	switch {
	case len(suspects)+len(others) < len(group):
		return s.try(slices.Concat(others, suspects))
	case len(suspects) > 0 && len(others) > 0:
		return s.run(others, suspects)
	}
	return s.run(group[:len(group)/2], group[len(group)/2:])
}

// reason gives the first fault, of the part itself if it has one.
func reason(faults []fault, part int) string {
	own := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return f.suspect != part })
	if len(own) > 0 {
		faults = own
	}
	if len(faults) > 1 {
		return fmt.Sprintf("%s (and %d more)", faults[0].message, len(faults)-1)
	}
	return faults[0].message
}
