package call

import (
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/refactor"
)

// The reasons for which a resource stays. They are part of the JSON report.
const (
	FrozenFile         refactor.Reason = "file"
	NoSchema           refactor.Reason = "no_schema"
	Version            refactor.Reason = "version"
	OtherProvider      refactor.Reason = "provider"
	Provisioner        refactor.Reason = "provisioner"
	Lifecycle          refactor.Reason = "lifecycle"
	ReplaceTriggeredBy refactor.Reason = "replace_triggered_by"
	NoInput            refactor.Reason = "no_input"
	NoOutput           refactor.Reason = "no_output"
	HouseRules         refactor.Reason = "house_rules"
	Sensitive          refactor.Reason = "sensitive"
	Cycle              refactor.Reason = "cycle"
	DeferredRead       refactor.Reason = "deferred_read"
	UnknownKeys        refactor.Reason = "unknown_keys"
	Invalid            refactor.Reason = "validate"
	HiddenName         refactor.Reason = "hidden_name"
	Differs            refactor.Reason = "differs"
	Import             refactor.Reason = "import"
	Excluded           refactor.Reason = "excluded"
	NotPublished       refactor.Reason = "not_published"
)

// Difference is something that a blueprint or a house rule would add or change.
type Difference struct {
	Address string
	Place   hcl.Range
	Detail  string
}
