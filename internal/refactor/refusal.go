package refactor

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// Reason is a kind of obstacle. Its values are part of the JSON reports. Each rewrite lists its own, and the driver
// adds the name of the check that failed: "plan" or "validate".
type Reason string

// Refusal says why a block stays as it is, and where the cause is.
type Refusal struct {
	Reason Reason
	Place  hcl.Range
	Detail string
	// Config, if set, is a block for tfmodgen.hcl that would clear the way.
	Config string
	// Blueprint, if set, is the blueprint that Config names.
	Blueprint *Proposal
}

// Proposal is a blueprint that the user could add.
type Proposal struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Code string `json:"code"`
}

// Refuse formats the detail of a refusal.
func Refuse(reason Reason, place hcl.Range, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Place: place, Detail: fmt.Sprintf(format, args...)}
}
