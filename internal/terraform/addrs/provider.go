package addrs

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// LongestName is the most bytes that IsPlainName allows.
const LongestName = 200

var (
	plainIdentifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)
	namespaceForm   = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	hostForm        = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*(:[0-9]+)?$`)
)

// IsPlainName reports whether name can be both an HCL identifier and a folder's name.
func IsPlainName(name string) bool {
	return len(name) <= LongestName && plainIdentifier.MatchString(name)
}

// Provider identifies a provider. Host is empty for the public registries of
// Terraform and OpenTofu, so that a provider is the same one in both.
type Provider struct {
	Host, Namespace, Name string
}

// ParseProvider reads [[HOST/]NAMESPACE/]NAME. A bare name is HashiCorp's, as in Terraform.
func ParseProvider(text string) (Provider, error) {
	var address Provider
	switch parts := strings.Split(strings.ToLower(text), "/"); len(parts) {
	case 1:
		address = Provider{Namespace: "hashicorp", Name: parts[0]}
	case 2:
		address = Provider{Namespace: parts[0], Name: parts[1]}
	case 3:
		address = Provider{Host: parts[0], Namespace: parts[1], Name: parts[2]}
	}
	if PublicHost(text) != "" {
		address.Host = ""
	}
	// Terraform 0.13 wrote "-" for a provider that was installed without a source.
	if address.Namespace == "-" {
		address.Namespace = "hashicorp"
	}
	if !namespaceForm.MatchString(address.Namespace) || address.Host != "" && !hostForm.MatchString(address.Host) {
		return Provider{}, fmt.Errorf("%q is not a provider address; write [HOST/]NAMESPACE/NAME, such as hashicorp/aws",
			text)
	}
	if !IsPlainName(address.Name) {
		return Provider{}, fmt.Errorf("the provider name in %q is not a plain identifier (letters, digits, _ and -, "+
			"with no digit first)", text)
	}
	return address, nil
}

// The public registries. A source with no host means the first to Terraform, and the second to OpenTofu.
const (
	TerraformRegistry = "registry.terraform.io"
	OpenTofuRegistry  = "registry.opentofu.org"
)

// PublicHost gives the public registry that a source spells out, which a Provider leaves out, or "".
func PublicHost(source string) string {
	if host, _, _ := strings.Cut(strings.ToLower(source), "/"); host == TerraformRegistry || host == OpenTofuRegistry {
		return host
	}
	return ""
}

// On gives the address as a source with a public host, or as String does for "".
func (p Provider) On(publicHost string) string { return path.Join(publicHost, p.String()) }

// String gives the address as `source` in required_providers takes it.
func (p Provider) String() string {
	if p.Host == "" {
		return p.Namespace + "/" + p.Name
	}
	return p.Host + "/" + p.Namespace + "/" + p.Name
}

// IsBuiltIn reports whether the provider is part of Terraform itself, and so has no version.
func (p Provider) IsBuiltIn() bool {
	return p.Host == "terraform.io" && p.Namespace == "builtin"
}
