// Package wire is what the replay provider and the tests that start it agree on.
package wire

import "tfmodgen/test/dump"

// The provider's environment variables.
const (
	// LogEnv names a file to which the provider appends a Request, as a line of JSON, for every plan, apply, read
	// and open.
	LogEnv = "REPLAY_LOG"
	// EagerEnv, if not empty, makes the computed values of all types but the one it names known in the plan already.
	EagerEnv = "REPLAY_EAGER_EXCEPT"
	// LongListsEnv, if not empty, gives a computed list of strings three elements in place of one, as code that picks zones needs.
	LongListsEnv = "REPLAY_LONG_LISTS"
)

// Request is a configuration as the provider received it, write-only values included.
type Request struct {
	Kind   dump.Kind
	Type   string
	Config []byte // MessagePack, of the type that dump.BlockType gives
}
