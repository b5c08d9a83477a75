package locate

import (
	"strings"
	"testing"
)

const (
	gitSource = "git::https://example.com/acme/lib.git//modules/{path}?ref=v1.2.0"
	zipSource = "http://127.0.0.1:8080/lib/1.2.0/{path}.zip"
	ociSource = "oci://example.com/lib/{path}?tag=1.2.0"
)

func mustParseSource(t *testing.T, text string) *LibrarySource {
	t.Helper()
	source, err := ParseLibrarySource(text)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestLibrarySourceAddresses(t *testing.T) {
	for _, test := range []struct{ source, module, many string }{
		{gitSource, "git::https://example.com/acme/lib.git//modules/a/r/b?ref=v1.2.0", "git::https://example.com/acme/lib.git//modules/a/r/b/many?ref=v1.2.0"},
		{zipSource, "http://127.0.0.1:8080/lib/1.2.0/a/r/b.zip", "http://127.0.0.1:8080/lib/1.2.0/a/r/b.zip//many"},
		{ociSource, "oci://example.com/lib/a/r/b?tag=1.2.0", "oci://example.com/lib/a/r/b//many?tag=1.2.0"},
		{"git::file:///srv/lib//{path}", "git::file:///srv/lib//a/r/b", "git::file:///srv/lib//a/r/b/many"},
	} {
		source := mustParseSource(t, test.source)
		if module, many := source.Address("a/r/b"), source.SubAddress("a/r/b", "many"); module != test.module || many != test.many {
			t.Errorf("%s gives %s and %s", test.source, module, many)
		}
		for address, dir := range map[string]string{test.module: "a/r/b", test.many: "a/r/b/many"} {
			if call, ok := source.Match(address); !ok || call.Dir != dir || call.OtherVersion {
				t.Errorf("%s is read as %+v, %t", address, call, ok)
			}
		}
	}
}

func TestLibrarySourceMatch(t *testing.T) {
	for _, test := range []struct {
		source, address string
		want            LibraryCall // zero for no match
	}{
		{gitSource, "git::https://example.com/acme/lib.git//modules/bucket?depth=1&ref=v1.2.0", LibraryCall{"bucket", "v1.2.0", false}},
		{gitSource, "git::https://example.com/acme/lib.git//modules/a/r/b?ref=k8s%2Fv1", LibraryCall{"a/r/b", "k8s/v1", true}},
		{gitSource, "git::https://example.com/acme/lib.git//modules/a/r/b", LibraryCall{"a/r/b", "", true}},
		{gitSource, "git@example.com:acme/lib.git//modules/a/r/b//many?ref=v1.2.0", LibraryCall{"a/r/b/many", "v1.2.0", false}},
		{gitSource, "git::ssh://git@example.com/acme/lib//modules/a/r/b/?ref=v1.2.0", LibraryCall{"a/r/b", "v1.2.0", false}},
		{gitSource, "git::https://example.com/acme/lib2.git//modules/a/r/b?ref=v1.2.0", LibraryCall{}},
		{gitSource, "git::https://example.com/acme/lib.git//modules/../other?ref=v1.2.0", LibraryCall{}},
		{gitSource, "../modules/a/r/b", LibraryCall{}},
		{zipSource, "http://127.0.0.1:8080/lib/2.0.0-rc.1/a/r/b.zip", LibraryCall{"a/r/b", "2.0.0-rc.1", true}},
		{zipSource, "http://127.0.0.1:8080/lib/1.2.0/a/r/b.zip?checksum=sha256:00", LibraryCall{"a/r/b", "1.2.0", false}},
		{zipSource, "http://127.0.0.1:9090/lib/1.2.0/a/r/b.zip", LibraryCall{}},
		{"https://example.com/lib-v1.2.0.zip//{path}", "https://example.com/lib-v1.3.0.zip//a/r/b", LibraryCall{"a/r/b", "v1.3.0", true}},
		{ociSource, "oci://example.com/lib/a/r/b?digest=sha256:00", LibraryCall{"a/r/b", "sha256:00", true}},
	} {
		if got, ok := mustParseSource(t, test.source).Match(test.address); got != test.want || ok != (test.want != LibraryCall{}) {
			t.Errorf("%s is read as %+v, %t; want %+v", test.address, got, ok, test.want)
		}
	}
}

func TestLibrarySourceRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "needs {path} once",
		"https://example.com/lib?ref={path}":     "needs {path} once",
		"https://example.com/{path}/{path}":      "needs {path} once",
		"https://example.com/{version}/{path}":   "no other braces",
		"../modules/{path}":                      "relative path",
		"modules/{path}":                         "relative path",
		"{path}":                                 "relative path",
		"https://example.com/my lib/{path}":      "white space",
		"https://example.com/lib/{path}?ref=%zz": "after ?",
	} {
		if _, err := ParseLibrarySource(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
