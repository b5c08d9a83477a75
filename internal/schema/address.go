package schema

import (
	"fmt"
	"regexp"
	"strings"
)

const longestName = 200

var (
	plainIdentifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)
	namespaceForm   = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	hostForm        = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:[0-9]+)?$`)
)

// IsPlainName reports whether name can be both an HCL identifier and a folder's name.
func IsPlainName(name string) bool {
	return len(name) <= longestName && plainIdentifier.MatchString(name)
}

// Address identifies a provider. Host is empty for the public registries of
// Terraform and OpenTofu, so that a provider is the same one in both.
type Address struct {
	Host, Namespace, Name string
}

// ParseAddress reads [[HOST/]NAMESPACE/]NAME. A bare name is HashiCorp's, as in Terraform.
func ParseAddress(text string) (Address, error) {
	var address Address
	switch parts := strings.Split(strings.ToLower(text), "/"); len(parts) {
	case 1:
		address = Address{Namespace: "hashicorp", Name: parts[0]}
	case 2:
		address = Address{Namespace: parts[0], Name: parts[1]}
	case 3:
		address = Address{Host: parts[0], Namespace: parts[1], Name: parts[2]}
	}
	if address.Host == "registry.terraform.io" || address.Host == "registry.opentofu.org" {
		address.Host = ""
	}
	// Terraform 0.13 wrote "-" for a provider that was installed without a source.
	if address.Namespace == "-" {
		address.Namespace = "hashicorp"
	}
	if !namespaceForm.MatchString(address.Namespace) || address.Host != "" && !hostForm.MatchString(address.Host) {
		return Address{}, fmt.Errorf("%q is not a provider address; write [HOST/]NAMESPACE/NAME, such as hashicorp/aws", text)
	}
	if !IsPlainName(address.Name) {
		return Address{}, fmt.Errorf("the provider name in %q is not a plain identifier (letters, digits, _ and -, with no digit first)", text)
	}
	return address, nil
}

// String gives the address as `source` in required_providers takes it.
func (a Address) String() string {
	if a.Host == "" {
		return a.Namespace + "/" + a.Name
	}
	return a.Host + "/" + a.Namespace + "/" + a.Name
}

// IsBuiltIn reports whether the provider is part of Terraform itself, and so has no version.
func (a Address) IsBuiltIn() bool {
	return a.Host == "terraform.io" && a.Namespace == "builtin"
}
