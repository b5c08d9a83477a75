package sample

import (
	"regexp"
	"strings"
)

// format is a family of strings, and the words by which a message or a name asks for one.
type format struct {
	cue   *regexp.Regexp
	texts []string
}

func family(cue string, texts ...string) format {
	return format{regexp.MustCompile(`(?i)` + cue), texts}
}

const (
	resourceGroup = "/subscriptions/" + UUID + "/resourceGroups/example"
	anyAzureID    = resourceGroup + "/providers/Microsoft.Example/examples/example"
)

var formats = []format{
	family(`\barns?\b`, ARN("role"), ARN("key"), ARN("bucket"), ARN("topic"), ARN("function"),
		"arn:aws:iam::"+account+":root"),
	family(`uuid|guid`, UUID),
	family(`json|invalid character`, object, "[]", `{"example":"example"}`, `[{"name":"example"}]`),
	family(`cidr|prefix`, cidr, "10.0.0.0/24", "10.0.0.0/28", cidr6, "169.254.10.0/30", "10.0.0.0/29", "10.0.0.1/32"),
	family(`\bip(v[46])?\b`, ip, ip6, "10.0.0.1-10.0.0.9"),
	family(`\bur[li]s?\b|scheme|host|endpoint`, url, url+"/example", "http://example.com", url+"/", "s3://example/example",
		"gs://example/example"),
	family(`e-?mail`, email),
	family(`rfc ?3339|\btime\b|timestamp|\bdate`, timestamp, "2030-01-01", "12:00", "12:00:00", "1200",
		"2030-01-01T00:00:00", "2030-01-01 00:00:00", "2030-01-01T00:00Z", "2030-01-01_00:00"),
	family(`duration|iso ?8601|period|interval|frequency|timeout`, "1h", "PT1H", "P1D", "60s", "PT5M", "P7D", "P30D",
		"P1M", "P1Y", "01:00:00", "R/2030-01-01T00:00:00+00:00/P1W"),
	family(`window|hh24`, "01:00-02:00", "sun:01:00-sun:02:00", "sun:01:00", "1:01:00"),
	family(`cron|schedule`, "0 0 * * *", "cron(0 0 * * ? *)", "rate(1 day)", "0 0 * * ? *", "0 0 0 * * *"),
	family(`time ?zone`, "UTC", "Europe/London"),
	family(`base-?64`, "ZXhhbXBsZQ=="),
	family(`account`, account),
	family(`region|location`, "us-east-1", "us-east-1a"),
	family(`domain|dns|fqdn|host`, domain, "www."+domain, domain+"."),
	family(`version`, "1.0.0", "1.0", "1", "v1", "1.0.0.0"),
	family(`quantit|size`, "1Gi", "1", "100"),
	family(`password|upper|special`, password, "Example123"),
	family(`hex|thumbprint|sha|fingerprint|digest`, Cycle("0123456789abcdef", 40), Cycle("0123456789abcdef", 64),
		Cycle("0123456789ABCDEF", 32)),
	family(`\bmac\b`, stringsByEnding["mac_address"]),
	family(`phone|e\.164`, stringsByEnding["phone"]),
	family(`xml|yaml`, stringsByEnding["xml"], stringsByEnding["yaml"]),
	family(`\bid\b|scope`, resourceGroup, "/subscriptions/"+UUID, anyAzureID),
	family(`ssh`, "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI"+Cycle("A", 43)),
	family(`member|principal`, "user:"+email),
	family(`path|slash`, "/example", "/example/", "/", "example/example"),
	family(`integer|number|numeric|digit|port|\basn\b|parseint|atoi`, "1", "0", "443", "64512", "1234567890", "1-2"),
	family(`bool`, "true"),
	family(`language|locale|country|currency`, "en", "en-US", "US", "USD"),
	family(`colou?r`, "#336699"),
	family(`\bname\b`, "example-name", "example_name", "Example", "EXAMPLE", "example1", "ex", "example.example",
		"example:example", "*"),
}

// Formats returns strings of common formats: those that an input's name or the messages about it point to, and the
// rest.
func Formats(name, messages string) (cued, rest []string) {
	var byName []string
	words := strings.ReplaceAll(name, "_", " ")
	for _, format := range formats {
		switch {
		case format.cue.MatchString(strings.ReplaceAll(messages, name, "")):
			cued = append(cued, format.texts...)
		case format.cue.MatchString(words):
			byName = append(byName, format.texts...)
		default:
			rest = append(rest, format.texts...)
		}
	}
	if thing, isID := strings.CutSuffix(Singular(name), "_id"); isID || strings.Contains(messages, "segment") {
		byName = append(idsOf(thing), byName...)
	}
	return append(cued, byName...), rest
}

// idsOf spells the ID of a thing, such as key_vault_secret, as a URL and as paths that end in its collection.
func idsOf(thing string) []string {
	words := strings.Split(thing, "_")
	collection := words[len(words)-1] + "s"
	ids := []string{
		url + "/" + collection + "/example/" + Cycle("0123456789abcdef", 32), url + "/" + collection + "/example",
		url + "/keys/example/1",
	}
	if len(words) > 1 && len(collection) > 1 {
		collection = words[len(words)-2] + strings.ToUpper(collection[:1]) + collection[1:]
	}
	for _, scope := range []string{"/providers/Microsoft.Management", "/subscriptions/" + UUID + "/providers/Microsoft.Authorization", "projects/example", "projects/example/locations/example"} {
		ids = append(ids, scope+"/"+collection+"/example")
	}
	return ids
}
