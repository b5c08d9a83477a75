// Package blueprints holds the catalog: each folder here is a blueprint that `tfmodgen add` offers.
package blueprints

import "embed"

// Files holds the folders.
//
//go:embed */*
var Files embed.FS

// Provider is a provider that the catalog's blueprints use.
type Provider struct {
	Source string
	// Tested is the version that the blueprints are tested with. A new provider block gets it.
	Tested string
	// Fits is the range that they are written for. A blueprint's own required_providers can narrow it.
	Fits string
}

// Providers holds them by local name.
var Providers = map[string]Provider{
	"aws":        {Source: "hashicorp/aws", Tested: "6.46.0", Fits: "~> 6.0"},
	"azurerm":    {Source: "hashicorp/azurerm", Tested: "4.74.0", Fits: "~> 4.0"},
	"google":     {Source: "hashicorp/google", Tested: "7.33.0", Fits: "~> 7.0"},
	"kubernetes": {Source: "hashicorp/kubernetes", Tested: "3.1.0", Fits: ">= 2.37, < 4.0"},
}
