// Package sample makes up values for examples: from an input's name, from the prose about it, or from a pattern.
package sample

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Word is the value of a string about which nothing is known.
const Word = "example"

// Values that several rules share. Addresses and numbers come from the ranges kept for documentation.
const (
	account   = "123456789012"
	cidr      = "10.0.0.0/16"
	cidr6     = "2001:db8::/56"
	domain    = "example.com"
	email     = "user@example.com"
	image     = "nginx:1.27"
	ip        = "10.0.0.1"
	ip6       = "2001:db8::1"
	object    = "{}"
	password  = "Example-Passw0rd!"
	timestamp = "2030-01-01T00:00:00Z"
	url       = "https://example.com"
	// UUID is of version 4, since some validators ask.
	UUID = "00000000-0000-4000-8000-000000000001"
)

var stringsByEnding = map[string]string{
	"aws_account_id": account, "owner_account_id": account, "owner_id": account,
	"cidr": cidr, "cidr_block": cidr, "cidr_range": cidr, "ip_range": cidr, "address_prefix": cidr, "address_space": cidr,
	"subnet_range": cidr,
	"ipv6_cidr":    cidr6, "ipv6_cidr_block": cidr6, "ipv6": ip6, "ipv6_address": ip6,
	"ip": ip, "ipv4": ip, "ip_address": ip, "ipv4_address": ip,
	"mac_address": "00:00:5e:00:53:01",
	"uuid":        UUID, "guid": UUID, "tenant_id": UUID, "subscription_id": UUID, "principal_id": UUID, "object_id": UUID,
	"json": object, "policy_document": object, "policy_data": object, "assume_role_policy": object,
	"resource_policy": object,
	"yaml":            "example: true", "xml": "<example/>", "base64": "ZXhhbXBsZQ==", "binary_data": "ZXhhbXBsZQ==",
	"url": url, "uri": url, "issuer": url,
	"email": email, "email_address": email,
	"domain": domain, "domain_name": domain, "dns_name": domain, "hostname": domain, "host_name": domain, "host": domain,
	"fqdn":      domain,
	"timestamp": timestamp, "rfc3339": timestamp, "date_time": timestamp, "datetime": timestamp,
	"time_zone": "UTC", "timezone": "UTC",
	"cron": "0 0 * * *", "cron_expression": "0 0 * * *", "cron_schedule": "0 0 * * *",
	"phone": "+12025550100", "phone_number": "+12025550100",
	"language_code": "en", "country_code": "US", "currency_code": "USD",
	"password": password, "passphrase": password,
	"content_type": "text/plain", "mime_type": "text/plain",
	"api_version": "v1", "port": "443", "container_image": image, "docker_image": image,
}

// stringsByWholeName are for names that mean something else at the end of a longer one, as in restart_policy.
var stringsByWholeName = map[string]string{
	"account_id": account, "policy": object, "member": "user:" + email, "path": "/example", "image": image,
	"chart": "nginx", "region": "us-east-1",
}

var numbersByEnding = map[string]int64{
	"port": 443, "container_port": 8080, "asn": 64512, "status_code": 200, "seconds": 60, "days": 30, "ttl": 300,
	"percent": 50, "percentage": 50, "max_replicas": 3, "max_size": 3, "max_capacity": 3, "length": 16, "size_gb": 10,
}

// String gives a string that fits a name.
func String(name string) string {
	for _, form := range []string{name, Singular(name)} {
		if subject, isARN := strings.CutSuffix("_"+form, "_arn"); isARN {
			return ARN(strings.TrimPrefix(subject, "_"))
		}
		if text := cmp.Or(stringsByWholeName[form], byEnding(stringsByEnding, form)); text != "" {
			return text
		}
	}
	return Word
}

// Number gives a number that fits a name.
func Number(name string) int64 {
	return cmp.Or(byEnding(numbersByEnding, Singular(name)), byEnding(numbersByEnding, name), 1)
}

// Singular names one element of a collection.
func Singular(name string) string {
	switch {
	case strings.HasSuffix(name, "ies"):
		return strings.TrimSuffix(name, "ies") + "y"
	case strings.HasSuffix(name, "sses"), strings.HasSuffix(name, "xes"):
		return strings.TrimSuffix(name, "es")
	case strings.HasSuffix(name, "ss"):
		return name
	default:
		return strings.TrimSuffix(name, "s")
	}
}

// byEnding looks up the longest run of a name's last words.
func byEnding[Value comparable](table map[string]Value, name string) (none Value) {
	for ending, more := name, true; more; _, ending, more = strings.Cut(ending, "_") {
		if value, known := table[ending]; known {
			return value
		}
	}
	return none
}

const regional = ":us-east-1:" + account + ":"

var arnsBySubject = map[string]string{
	"role": "iam::" + account + ":role/example", "principal": "iam::" + account + ":role/example",
	"user": "iam::" + account + ":user/example", "policy": "iam::" + account + ":policy/example",
	"bucket": "s3:::example", "s3": "s3:::example",
	"key": "kms" + regional + "key/" + UUID, "kms": "kms" + regional + "key/" + UUID,
	"topic": "sns" + regional + "example", "sns": "sns" + regional + "example",
	"queue":    "sqs" + regional + "example",
	"function": "lambda" + regional + "function:example", "lambda": "lambda" + regional + "function:example",
	"certificate": "acm" + regional + "certificate/" + UUID,
	"secret":      "secretsmanager" + regional + "secret:example",
	"log_group":   "logs" + regional + "log-group:example",
}

// ARN gives an Amazon Resource Name for the thing that subject, such as execution_role, names.
func ARN(subject string) string {
	thing := cmp.Or(subject[strings.LastIndexByte(subject, '_')+1:], "resource")
	return "arn:aws:" + cmp.Or(byEnding(arnsBySubject, subject), "service"+regional+thing+"/example")
}

// siblings holds further values for those in which no part can be counted up.
var siblings = map[string][]string{
	"t3.micro": {"t3.small", "t3.medium"}, "db.t3.micro": {"db.t3.small", "db.t3.medium"},
	"us-east-1a": {"us-east-1b", "us-east-1c"}, "us-central1": {"us-east1", "us-west1"},
	"us-central1-a": {"us-central1-b", "us-central1-c"}, "e2-small": {"e2-medium"},
	"westeurope": {"northeurope", "uksouth"}, "Standard_B2s": {"Standard_B2ms"},
}

// Nth gives a sibling of a value, counting from 0: example2, 10.0.0.2. It returns text itself if it knows none.
func Nth(text string, n int) string {
	if n == 0 {
		return text
	}
	switch {
	case n <= len(siblings[text]):
		return siblings[text][n-1]
	case text == cidr:
		return fmt.Sprintf("10.%d.0.0/16", n)
	case strings.HasSuffix(text, awsID):
		return fmt.Sprintf("%s%02x", text[:len(text)-2], n%256)
	}
	if at := strings.LastIndex(text, Word); at >= 0 {
		return text[:at+len(Word)] + strconv.Itoa(n+1) + text[at+len(Word):]
	}
	if stem, isFirst := strings.CutSuffix(text, "1"); isFirst {
		return stem + strconv.Itoa(n+1)
	}
	return text
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// Untyped gives a value for a key of which not even the type is known.
func Untyped(key string) cty.Value {
	name := strings.ToLower(wordStart.ReplaceAllString(key, "${1}_$2"))
	if name == "metadata" {
		return cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(Word)})
	}
	return cty.StringVal(String(name))
}
