package verify

import (
	"slices"

	"tfmodgen/internal/terraform/addrs"
)

// Unplanned names the members of a module that none of its examples makes, so that no plan has checked them.
type Unplanned struct {
	Module string
	// Members holds addresses of resources and module calls, in file order.
	Members []string
}

// FindUnplanned needs the results of all examples of each module, from a run with Options.Members.
// It says nothing of a module with an example that was not planned, since what that one makes is not known.
func FindUnplanned(results []Result) (all []Unplanned) {
	var modules []string
	missing := map[string][]string{}
	for _, result := range results {
		before, isSeen := missing[result.Module]
		if !isSeen {
			modules, before = append(modules, result.Module), result.absent
		}
		missing[result.Module] = slices.DeleteFunc(slices.Clone(before), func(member string) bool {
			return result.Status != Planned || !slices.Contains(result.absent, member)
		})
	}
	for _, module := range modules {
		if len(missing[module]) > 0 {
			all = append(all, Unplanned{module, missing[module]})
		}
	}
	return all
}

// optionalMembers lists those that a plan would show. It shows no data source, so no call that holds only such.
func (s *subject) optionalMembers() []string {
	module := s.folders[s.moduleDir]
	if module == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(module.Optional), func(member string) bool {
		return addrs.Step{Block: member}.IsCall() && !s.makesResources(s.called[callIn{s.moduleDir, member}], nil)
	})
}

func (s *subject) makesResources(dir string, callers []string) bool {
	folder := s.folders[dir]
	if folder == nil || slices.Contains(callers, dir) {
		return false
	}
	return folder.Manages || slices.ContainsFunc(folder.Calls, func(call localCall) bool {
		return s.makesResources(s.called[callIn{dir, call.Block}], append(callers, dir))
	})
}

// absentFrom lists the optional members that are not among the addresses, which start in the example.
func (s *subject) absentFrom(planned []addrs.Address) []string {
	isPlanned := map[string]bool{}
	for _, address := range planned {
		dir := s.dirs[0]
		for _, step := range address {
			if dir == s.moduleDir {
				isPlanned[step.Block] = true
			}
			dir = s.called[callIn{dir, step.Block}]
		}
	}
	return slices.DeleteFunc(slices.Clone(s.members), func(member string) bool { return isPlanned[member] })
}
