package sample

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStringFitsTheName(t *testing.T) {
	for name, want := range map[string]string{
		"name":                    "example",
		"execution_role_arn":      "arn:aws:iam::123456789012:role/example",
		"topic_arns":              "arn:aws:sns:us-east-1:123456789012:example",
		"arn":                     "arn:aws:service:us-east-1:123456789012:resource/example",
		"destination_cidr_blocks": "10.0.0.0/16",
		"ipv6_cidr_block":         "2001:db8::/56",
		"address_prefixes":        "10.0.0.0/16",
		"ip_addresses":            "10.0.0.1",
		"tenant_id":               UUID,
		"policy":                  "{}",
		"restart_policy":          "example",
		"account_id":              "123456789012",
		"storage_account_id":      "example",
		"yarn":                    "example",
	} {
		assert.Equal(t, want, String(name), name)
	}
}

func TestFromDescription(t *testing.T) {
	for description, want := range map[string]string{
		`The mode. Possible values: ["MODE_UNSPECIFIED", "FAST"]`:     "FAST",
		"Currently-supported values are: `RSA`, `ECDSA`.":             "RSA",
		"Must be one of 'a' or 'b'.":                                  "a",
		"Valid options are Always, OnFailure, and Never. Optional.":   "Always",
		"In the format projects/{project}/topics/{{topic}}.":          "projects/example/topics/example",
		"A timestamp in RFC3339 UTC format.":                          "2030-01-01T00:00:00Z",
		"Valid values are between 1 and 10.":                          "",
		"This is one of the things that matter, and there are others": "",
		"Allowed values depend on the region.":                        "",
		"":                                                            "",
	} {
		assert.Equal(t, want, FromDescription(description), description)
	}
}

func TestMatching(t *testing.T) {
	for pattern, want := range map[string]string{
		`^[a-z][a-z0-9-]+$`:                         "example",
		`^\d{12}$`:                                  "123456789012",
		`^projects/[^/]+/locations/(global|us)$`:    "projects/example/locations/global",
		`^arn:[\w-]+:iam::\d{12}:role/.+$`:          "arn:example:iam::123456789012:role/example",
		`^([01]\d|2[0-3]):[0-5]\d$`:                 "",
		`(?i)^vpc-[0-9a-f]{8}([0-9a-f]{9})?$`:       "vpc-12345678",
		`^[\p{L}\p{N}_]{20,}$`:                      "",
		`^(([A-Z]{2}){3}-){2}[^\x00-\x7f]\bx*$|^y$`: "",
	} {
		matches := Matching(pattern, 0)
		require.NotEmpty(t, matches, pattern)
		assert.Regexp(t, regexp.MustCompile(pattern), matches[0])
		if want != "" {
			assert.Equal(t, want, matches[0])
		}
	}
	assert.Len(t, Matching(`^k-[a-z]+$`, 32)[0], 32)
	assert.Empty(t, Matching(`(`, 0))
	assert.Empty(t, Matching(`[^\s\S]`, 0))
}

// The messages are those of the aws, azurerm and google providers.
func TestAskedFor(t *testing.T) {
	for message, want := range map[string]string{
		`expected type to be one of ["forward" "redirect"], got example`:                           "forward",
		`expected tier to be one of [Basic Premium], got example`:                                  "Basic",
		`Attribute state value must be one of: ["ENABLED" "DISABLED"], got: "example"`:             "ENABLED",
		`license_model must be BringYourOwnLicense or LicenseIncluded`:                             "BringYourOwnLicense",
		`invalid value for sku_name (SKU name must match /^Dedicated_[1-9][0-9]*$/.)`:              "Dedicated_1",
		`"name" doesn't match regexp "^projects/\\w+$"`:                                            "projects/example",
		"Expected a Site ID that matched (containing 4 segments):\n\n> /subscriptions/1/sites/s\n": "/subscriptions/1/sites/s",
	} {
		texts := AskedFor([]string{message})
		require.NotEmpty(t, texts, message)
		assert.Equal(t, want, texts[0], message)
	}
}

func TestAmended(t *testing.T) {
	for message, want := range map[string]string{
		`name must begin with "AWS-" and end with ".fifo"`:           "AWS-example.fifo",
		"expected length of key to be in the range (10 - 64), got x": "example123",
		"ID was missing the `sites` element":                         "example/sites/example",
		"only uppercase letters are allowed":                         "EXAMPLE",
	} {
		assert.Contains(t, Amended("example", message), want, message)
	}
}

func TestNumbersInSkipsIndexesAndTheEcho(t *testing.T) {
	assert.Equal(t, []string{"60", "900"}, NumbersIn("expected rule.0.period to be in the range (60 - 900), got 1")[:2])
}

func TestPlaceGoesByProviderAndParent(t *testing.T) {
	for place, want := range map[Place]string{
		{Type: "azurerm_key_vault", Name: "location"}:                "westeurope",
		{Type: "google_storage_bucket", Name: "location"}:            "us-central1",
		{Type: "other_thing", Name: "location"}:                      "example",
		{Type: "other_thing", Name: "image"}:                         "nginx:1.27",
		{Type: "aws_lb", Name: "subnet_ids"}:                         "subnet-0123456789abcdef0",
		{Type: "aws_thing", Name: "restart_policy"}:                  "example",
		{Type: "kubernetes_thing", Parent: "target", Name: "kind"}:   "Deployment",
		{Type: "kubernetes_thing", Parent: "subject", Name: "kind"}:  "User",
		{Type: "kubernetes_thing", Parent: "x", Name: "api_version"}: "apps/v1",
	} {
		assert.Equal(t, want, place.String(), place.Type+" "+place.Name)
	}
}

// A set would merge equal elements, and then have fewer than its minimum.
func TestSiblingsDiffer(t *testing.T) {
	for first, second := range map[string]string{
		"example":                  "example2",
		"10.0.0.0/16":              "10.1.0.0/16",
		"10.0.0.1":                 "10.0.0.2",
		"subnet-0123456789abcdef0": "subnet-0123456789abcde01",
		"t3.micro":                 "t3.small",
		"us-east-1a":               "us-east-1b",
		"westeurope":               "northeurope",
	} {
		assert.Equal(t, second, Nth(first, 1))
		assert.NotContains(t, []string{first, second}, Nth(first, 2))
	}
}
