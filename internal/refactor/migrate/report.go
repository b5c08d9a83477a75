package migrate

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/adopt/group"
	"tfmodgen/internal/terraform/addrs"
)

// report gives the adoption in terms that the user knows: the old addresses, and the places of the old calls.
func (a *attempt) report() *adopt.Result {
	report := &adopt.Result{Modules: a.adoption.Modules, Warnings: slices.Clone(a.inlining.Warnings)}
	for _, warning := range a.adoption.Warnings {
		for _, dir := range a.interim.Modules {
			warning = a.withOldAddresses(dir.Path, warning)
		}
		report.Warnings = append(report.Warnings, warning)
	}
	for _, left := range a.inlining.Left {
		report.Left = append(report.Left,
			adopt.Left{Dir: left.Call.In.Path, Address: left.Call.Address(), Refusal: left.Refusal})
	}
	for _, rule := range a.inlining.Dropped {
		report.Warnings = append(report.Warnings,
			fmt.Sprintf("%s:%d: the new calls do not keep %s", rule.Place.Filename, rule.Place.Start.Line, rule.What))
	}
	for _, m := range a.migrations {
		m.addAdopted(report)
	}
	for _, left := range a.adoption.Left {
		m := a.originOf(left.Dir, left.Address)
		left.Detail = "it becomes the resource " + left.Address + ", because " + left.Detail
		left.Address, left.Place = m.oldAddress(left.Address).String(), m.call().Block.DefRange
		report.Left = append(report.Left, left)
	}
	for _, difference := range a.adoption.Differences {
		if m := a.originAt(difference.Place, difference.Address); m != nil {
			difference.Address, difference.Place = m.oldAddress(difference.Address).String(), m.call().Block.DefRange
			difference.Detail = a.withOldAddresses(m.call().In.Path, difference.Detail)
		}
		report.Differences = append(report.Differences, difference)
	}
	return report
}

// addAdopted lists a call's resources, and says which of them are not in the blueprint that the call went into.
func (m *migration) addAdopted(report *adopt.Result) {
	at := m.call().Block.DefRange
	inBlueprint := slices.IndexFunc(m.adopted, func(adopted adopt.Adopted) bool { return adopted.Blueprint != "" })
	for _, adopted := range m.adopted {
		if m.isInterim(adopted.Address) {
			adopted.Moves, adopted.KeysFromState = m.moves(adopted), adopted.KeysFromState || m.inlined.KeysFromState
			adopted.Address, adopted.Place = m.oldAddress(adopted.Address).String(), at
		}
		report.Adopted = append(report.Adopted, adopted)
		if inBlueprint >= 0 && adopted.Blueprint == "" {
			why := refactor.Refuse(NoMember, at,
				"it fits no member, and becomes %s, a call of its plain module", adopted.Call)
			report.NotGrouped = append(report.NotGrouped,
				group.Miss{Address: adopted.Address, Blueprint: m.adopted[inBlueprint].Blueprint, Refusal: *why})
		}
	}
}

// oldAddress gives the address that an interim resource has now, inside the call.
func (m *migration) oldAddress(resource string) addrs.Address {
	old := m.inlined.Origins[slices.Index(m.inlined.Resources, resource)]
	return addrs.Call(m.call().Block.Name).Join(old.WithoutKeys())
}

// originAt gives the call of an interim resource in the directory of a place, or nil.
func (a *attempt) originAt(place hcl.Range, resource string) *migration {
	for _, m := range a.migrations {
		if filepath.Dir(m.call().Block.File.Path) == filepath.Dir(place.Filename) && m.isInterim(resource) {
			return m
		}
	}
	return nil
}

var resourceAddress = regexp.MustCompile(`(module\.[\w-]+\.)*(data\.)?[\w-]+\.[\w-]+`)

// withOldAddresses words a message of adopt's without the interim resources, which the user never sees.
func (a *attempt) withOldAddresses(dir, message string) string {
	return resourceAddress.ReplaceAllStringFunc(message, func(address string) string {
		if m := a.originOf(dir, address); m != nil {
			return m.oldAddress(address).String()
		}
		return address
	})
}
