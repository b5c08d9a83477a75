package inline

import (
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/refactor"
)

// The reasons why a call stays. They are part of the JSON report.
const (
	NotInstalled     refactor.Reason = "not_installed"
	VariableSource   refactor.Reason = "variable_source"
	FrozenFile       refactor.Reason = "file"
	NoSchema         refactor.Reason = "no_schema"
	UnknownKeys      refactor.Reason = "unknown_keys"
	DynamicKeys      refactor.Reason = "dynamic_keys"
	NestedRepetition refactor.Reason = "nested_repetition"
	ModuleFiles      refactor.Reason = "module_files"
	Provider         refactor.Reason = "provider"
	Import           refactor.Reason = "import"
	Invalid          refactor.Reason = "invalid"
	Unsupported      refactor.Reason = "unsupported"
	NotSelected      refactor.Reason = "not_selected"
)

// Rule is something that a module checks or requires, and raw resources do not.
type Rule struct {
	Place hcl.Range
	What  string
}
