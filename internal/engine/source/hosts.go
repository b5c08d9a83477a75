package source

import (
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// TakeHosts gives the providers the public hosts that a directory spells out for them, where nothing else did.
func TakeHosts(providers []*model.Provider, dir *load.Dir) {
	for _, provider := range providers {
		if provider.PublicHost == "" {
			provider.PublicHost, _ = HostIn(dir, provider.Address)
		}
	}
}

// HostIn gives the public host that a directory spells out for a provider, or "".
func HostIn(dir *load.Dir, address addrs.Provider) (host string, isRequired bool) {
	for _, required := range dir.Providers {
		if other, err := addrs.ParseProvider(required.Source); err == nil && other == address {
			return addrs.PublicHost(required.Source), true
		}
	}
	return "", false
}
