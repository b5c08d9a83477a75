package schema

import "tfmodgen/internal/terraform/addrs"

// Address identifies a provider.
type Address = addrs.Provider

// ParseAddress reads [[HOST/]NAMESPACE/]NAME.
func ParseAddress(text string) (Address, error) { return addrs.ParseProvider(text) }
