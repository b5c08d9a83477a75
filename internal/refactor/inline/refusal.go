package inline

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// Reason is why a call stays. Its values are part of the JSON report.
type Reason string

// The reasons.
const (
	NotInstalled     Reason = "not_installed"
	FrozenFile       Reason = "file"
	NoSchema         Reason = "no_schema"
	UnknownKeys      Reason = "unknown_keys"
	DynamicKeys      Reason = "dynamic_keys"
	NestedRepetition Reason = "nested_repetition"
	ModuleFiles      Reason = "module_files"
	Provider         Reason = "provider"
	Import           Reason = "import"
	Invalid          Reason = "invalid"
	Unsupported      Reason = "unsupported"
	NotSelected      Reason = "not_selected"
)

// Refusal says why a call stays, and where the cause is.
type Refusal struct {
	Reason Reason
	Place  hcl.Range
	Detail string
}

func refusal(reason Reason, at hcl.Range, format string, args ...any) *Refusal {
	return &Refusal{reason, at, fmt.Sprintf(format, args...)}
}

// Rule is something that a module checks or requires, and raw resources do not.
type Rule struct {
	Place hcl.Range
	What  string
}
