package locate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSameAddress(t *testing.T) {
	// The Git addresses on the right are what Terraform 1.15.5 and OpenTofu 1.11.5 wrote into modules.json.
	for written, installed := range map[string]string{
		"git@example.com:acme/lib.git//app?ref=k8s/v1.0.0":              "git::ssh://git@example.com/acme/lib.git//app?ref=k8s%2Fv1.0.0",
		"git::git@example.com:acme/lib.git//app?ref=k8s/v1.0.0&depth=1": "git::ssh://git@example.com/acme/lib.git//app?depth=1&ref=k8s%2Fv1.0.0",
		"github.com/acme/lib/modules/app?ref=v1":                        "git::https://github.com/acme/lib.git//modules/app?ref=v1",
		"git@github.com:acme/lib.git//modules/./app/?ref=v1":            "git::ssh://git@github.com/acme/lib.git//modules/app?ref=v1",
		"Acme/net/aws//sub":                     "registry.opentofu.org/acme/net/aws//sub",
		"acme.s3-eu-west-1.amazonaws.com/a.zip": "s3::https://s3-eu-west-1.amazonaws.com/acme/a.zip",
	} {
		assert.True(t, parseAddress(written).sameAs(parseAddress(installed)), written)
	}
	for written, installed := range map[string]string{
		"github.com/acme/lib?ref=v1/1":    "git::https://github.com/acme/lib.git?ref=v11",
		"github.com/acme/lib?ref=V1":      "git::https://github.com/acme/lib.git?ref=v1",
		"github.com/acme/lib//a/b?ref=v1": "git::https://github.com/acme/lib.git//ab?ref=v1",
		"example.com/acme/net/aws":        "registry.terraform.io/acme/net/aws",
	} {
		assert.False(t, parseAddress(written).sameAs(parseAddress(installed)), written)
	}
}
