// Package counts says what is sure about the number of a block's instances, whatever a caller passes.
package counts

import (
	"github.com/zclconf/go-cty/cty"
)

// IsAtMost compares a number with a bound. It also holds for an unknown number that cannot be above it, as `unknown ? 1
// : 0` gives.
func IsAtMost(number cty.Value, most int64) bool {
	if number.Type() != cty.Number || number.IsNull() {
		return false
	}
	bound, _ := number.Range().NumberUpperBound()
	return bound.IsKnown() && bound.LessThanOrEqualTo(cty.NumberIntVal(most)).True()
}

// MakesNone reports whether the value of a count, for_each or enabled is sure to give no instance.
func MakesNone(value cty.Value) bool {
	isEmpty := value.IsKnown() && !value.IsNull() && value.CanIterateElements() && value.LengthInt() == 0
	return isEmpty || IsAtMost(value, 0) || value.RawEquals(cty.False)
}
