package addrs

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Key is an instance key as it is written between brackets: 0, or "web" with its quotes.
// In the target of an import block it can be any expression.
type Key string

// NoKey stands for the one instance of a block that has neither count nor for_each.
const NoKey Key = ""

// Index gives the key that count makes.
func Index(i int) Key { return Key(strconv.Itoa(i)) }

// KeyOf gives the key for a known number or string.
func KeyOf(value cty.Value) Key { return Key(hclwrite.TokensForValue(value).Bytes()) }

// IsIndex reports whether the key is a number.
func (k Key) IsIndex() bool {
	_, err := strconv.Atoi(string(k))
	return err == nil
}

// String gives the key with its brackets, as it follows an address.
func (k Key) String() string {
	if k == NoKey {
		return ""
	}
	return "[" + string(k) + "]"
}

// SortKeys gives the keys in order, numbers by their value, and without repeats.
func SortKeys(keys []Key) []Key {
	return slices.Compact(slices.SortedFunc(slices.Values(keys), func(a, b Key) int {
		if len(a) != len(b) && a.IsIndex() && b.IsIndex() {
			return len(a) - len(b)
		}
		return cmp.Compare(a, b)
	}))
}
