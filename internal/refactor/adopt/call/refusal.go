package call

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// Reason is a kind of obstacle. Its values are part of the JSON report.
type Reason string

// The reasons.
const (
	FrozenFile         Reason = "file"
	NoSchema           Reason = "no_schema"
	Version            Reason = "version"
	OtherProvider      Reason = "provider"
	Provisioner        Reason = "provisioner"
	Lifecycle          Reason = "lifecycle"
	ReplaceTriggeredBy Reason = "replace_triggered_by"
	NoInput            Reason = "no_input"
	NoOutput           Reason = "no_output"
	HouseRules         Reason = "house_rules"
	Sensitive          Reason = "sensitive"
	Cycle              Reason = "cycle"
	DeferredRead       Reason = "deferred_read"
	UnknownKeys        Reason = "unknown_keys"
	Invalid            Reason = "validate"
	HiddenName         Reason = "hidden_name"
	Differs            Reason = "differs"
	Excluded           Reason = "excluded"
	NotPublished       Reason = "not_published"
)

// Refusal says what stands in the way of a resource, and where.
type Refusal struct {
	Reason Reason
	Place  hcl.Range
	Detail string
	// Config, if set, is a block for tfmodgen.hcl that would clear the way.
	Config string
	// Blueprint, if set, is the code of the blueprint that Config names.
	Blueprint *Proposal
}

// Proposal is a blueprint that would take a resource.
type Proposal struct{ Name, Path, Code string }

// Difference is something that a blueprint or a house rule would add or change.
type Difference struct {
	Address string
	Place   hcl.Range
	Detail  string
}

// Refuse makes a refusal. Its detail is a format.
func Refuse(reason Reason, place hcl.Range, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Place: place, Detail: fmt.Sprintf(format, args...)}
}
