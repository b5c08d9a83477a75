package report

import (
	"tfmodgen/internal/starter"
)

type initReport struct {
	Config    string              `json:"config"`
	Providers []*starter.Provider `json:"providers"`
}

// InitJSON prints what a starter configuration was made from.
func (p Printer) InitJSON(path string, providers []*starter.Provider) error {
	return printJSON(p.Stdout, initReport{path, providers})
}
