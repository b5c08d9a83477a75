package locate

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"tfmodgen/internal/terraform/load"
)

// IsLocal reports whether a module's source is a path, even an absolute one, which Terraform copies.
func IsLocal(source string) bool { return load.IsLocal(source) || filepath.IsAbs(source) }

// Join resolves a path from a configuration, written with either slash, against dir.
func Join(dir, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// address is a remote source, taken apart.
type address struct {
	// pkg is what is downloaded, with shorthands spelled out as Terraform and Terragrunt do it.
	pkg    string
	subdir string
	query  url.Values
}

var (
	subdirSeparator = regexp.MustCompile(`^(.*?[^:/])//(.*)$`)
	scpShorthand    = regexp.MustCompile(`^(?:git::)?([\w.-]+@[\w.-]+):/?(.*)$`)
	forgeShorthand  = regexp.MustCompile(`^(?:git::|https?://)?((?:github\.com|gitlab\.com|bitbucket\.org)/[^/]+/[^/]+?)(?:\.git)?(?:/(.*))?$`)
	bucketShorthand = regexp.MustCompile(`^([^./:]+)\.(s3[\w.-]*\.amazonaws\.com)/(.*)$`)
)

func parseAddress(source string) address {
	rest, query, _ := strings.Cut(source, "?")
	a := address{pkg: rest}
	// A pair that does not parse is left out, on both sides of any comparison.
	a.query, _ = url.ParseQuery(query)
	if match := subdirSeparator.FindStringSubmatch(rest); match != nil {
		a.pkg, a.subdir = match[1], match[2]
	}
	if match := scpShorthand.FindStringSubmatch(a.pkg); match != nil {
		a.pkg = "git::ssh://" + match[1] + "/" + match[2]
	} else if match := forgeShorthand.FindStringSubmatch(a.pkg); match != nil {
		a.pkg, a.subdir = "git::https://"+match[1]+".git", path.Join(match[2], a.subdir)
	} else if match := bucketShorthand.FindStringSubmatch(a.pkg); match != nil {
		a.pkg = "s3::https://" + match[2] + "/" + match[1] + "/" + match[3]
	}
	return a
}

// transport matches the parts of a package's address that say how to reach it, and not what it is.
var transport = regexp.MustCompile(`^(\w+::)*(\w+://)?([^/]*@)?/?(registry\.(terraform\.io|opentofu\.org)/)?|\.git/?$`)

var archiveExtension = regexp.MustCompile(`\.(zip|tgz|txz|tbz2|tar\.(gz|xz|bz2))$`)

// location names the module's folder, whichever protocol fetches it and at whichever revision.
func (a address) location() string {
	return path.Join(archiveExtension.ReplaceAllString(transport.ReplaceAllString(a.pkg, ""), ""), a.subdir)
}

// sameAs ignores case in the location, as hosts and registries do, but not in the query: v1 and V1 are two tags.
func (a address) sameAs(other address) bool {
	return strings.EqualFold(a.location(), other.location()) && a.query.Encode() == other.query.Encode()
}

// Path gives a remote source without its protocol, query and archive extension.
func Path(source string) string { return parseAddress(source).location() }
