package locate

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const pathPlaceholder = "{path}"

// LibrarySource is the address by which other repositories call the library's modules.
type LibrarySource struct {
	// The address is prefix, a module's folder, suffix and query. The query has its "?".
	prefix, suffix, query string
	// pattern matches the location of an address of any version. Its groups are "path", "subdir" and the versions.
	pattern *regexp.Regexp
}

// LibraryCall is what an address says of the library.
type LibraryCall struct {
	// Dir is the folder under the output folder, with forward slashes. It ends in /many for a call of that. It need not
	// exist.
	Dir string
	// Version is the one that the address names, or "" if it names none.
	Version string
	// OtherVersion is set if that is not the version in library_source.
	OtherVersion bool
}

var (
	// protocol is what differs between two ways to reach one repository: git::, a scheme and a user.
	protocol = regexp.MustCompile(`^(\w+::)?([\w+]+://)?([^/]*@)?`)
	// remoteStart is a scheme, or a host's name, and a slash before the module's folder.
	remoteStart    = regexp.MustCompile(`^((\w+::)?[\w+]+://.*|(\w+::)?[\w@-]+\.[^/]+)/`)
	scpHost        = regexp.MustCompile(`^([^/:]+):([^/]*[^/0-9])`)
	versionInPath  = regexp.MustCompile(`v?\d+\.\d+(\.\d+)?([-+][0-9A-Za-z]+(\.\d+)*)*`)
	versionQueries = []string{"ref", "rev", "tag", "digest", "version"}
)

// ParseLibrarySource checks the value of library_source.
func ParseLibrarySource(text string) (*LibrarySource, error) {
	address, query, hasQuery := strings.Cut(text, "?")
	prefix, suffix, hasPath := strings.Cut(address, pathPlaceholder)
	_, queryErr := url.ParseQuery(query)
	switch {
	case !hasPath || strings.ContainsAny(prefix+suffix+query, "{}"):
		return nil, fmt.Errorf("the address needs %s once, before any ?, and no other braces, as in %q",
			pathPlaceholder, "git::https://example.com/lib.git//modules/{path}?ref=v1.2.0")
	case !remoteStart.MatchString(prefix):
		return nil, errors.New("the address must be the same from every caller, so it cannot be a relative path; " +
			"give a Git, HTTP, S3 or OCI address")
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		return nil, errors.New("an address cannot hold white space; write a space as %20")
	case queryErr != nil:
		return nil, fmt.Errorf("the part after ? cannot be read: %w", queryErr)
	}
	source := &LibrarySource{prefix: prefix, suffix: suffix}
	if hasQuery {
		source.query = "?" + query
	}
	// Numbers in the host's name are no version.
	host, rest, _ := strings.Cut(location(address), "/")
	parts := versionInPath.Split(rest, -1)
	for i, part := range parts {
		parts[i] = strings.Replace(regexp.QuoteMeta(part), regexp.QuoteMeta(pathPlaceholder), "(?P<path>.+)", 1)
	}
	var err error
	source.pattern, err = regexp.Compile("^" + regexp.QuoteMeta(host) + "/" + strings.Join(parts, "([^/]+?)") +
		"(?P<subdir>/.+)?$")
	return source, err
}

// location is an address with no query, in one spelling for HTTPS and SSH.
func location(address string) string {
	address = scpHost.ReplaceAllString(protocol.ReplaceAllString(address, ""), "$1/$2")
	return path.Clean(strings.Replace(address, ".git//", "/", 1))
}

// Address is the source of the module in dir, a folder under the output folder with forward slashes.
func (s *LibrarySource) Address(dir string) string { return s.prefix + dir + s.suffix + s.query }

// SubAddress is the source of a module inside the one in dir, such as many. The outer module is fetched with it.
func (s *LibrarySource) SubAddress(dir, subdir string) string {
	separator := "//"
	// An address has one // at most, after the package's name.
	if strings.Contains(protocol.ReplaceAllString(s.prefix+dir+s.suffix, ""), "//") {
		separator = "/"
	}
	return s.prefix + dir + s.suffix + separator + subdir + s.query
}

// Version is the version of the library that the address names, or "".
func (s *LibrarySource) Version() string {
	call, _ := s.read(s.Address("module"))
	return call.Version
}

// Match recognises an address of the library, in any version. A nil source matches nothing.
func (s *LibrarySource) Match(address string) (call LibraryCall, ok bool) {
	if s == nil {
		return call, false
	}
	call, ok = s.read(address)
	call.OtherVersion = ok && call.Version != s.Version()
	return call, ok
}

func (s *LibrarySource) read(address string) (call LibraryCall, ok bool) {
	address, query, _ := strings.Cut(address, "?")
	groups := s.pattern.FindStringSubmatch(location(address))
	if groups == nil {
		return call, false
	}
	var versions []string
	for i, name := range s.pattern.SubexpNames()[1:] {
		if name == "" {
			versions = append(versions, groups[i+1])
		} else {
			call.Dir += groups[i+1]
		}
	}
	if !filepath.IsLocal(call.Dir) {
		return LibraryCall{}, false
	}
	values, _ := url.ParseQuery(query)
	for _, key := range versionQueries {
		versions = append(versions, values[key]...)
	}
	call.Version = strings.Join(slices.Compact(versions), " ")
	return call, true
}
