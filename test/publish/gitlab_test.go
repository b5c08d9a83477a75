package publish_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// standInFor serves a handler on loopback under a host's name. Clients reach it through the proxy that is returned.
func standInFor(t *testing.T, host string, handler http.Handler) (server, proxy *httptest.Server) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{DNSNames: []string{host}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	server = httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
	server.StartTLS()
	t.Cleanup(server.Close)

	proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		upstream, dialErr := net.Dial("tcp", server.Listener.Addr().String())
		client, _, hijackErr := http.NewResponseController(w).Hijack()
		if assert.NoError(t, dialErr) && assert.NoError(t, hijackErr) {
			defer upstream.Close()
			defer client.Close()
			fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(client, upstream) }()
			_, _ = io.Copy(upstream, client)
		}
	}))
	t.Cleanup(proxy.Close)
	return server, proxy
}

// Terragrunt takes any plain address at gitlab.com for a Git repository, so the manual's address must not be one.
func TestDocumentedGitLabAddress(t *testing.T) {
	manual, err := os.ReadFile(rig.Path("docs", "publishing.md"))
	require.NoError(t, err)
	address := regexp.MustCompile(`[\w:/]+gitlab\.com/api/[^` + "`" + `]+`).FindString(string(manual))
	archive := strings.Replace(address, "{path}", pet, 1)
	files := http.FileServer(http.Dir(pack(t, randomLibrary(t, fmt.Sprintf("library_source = %q\n", address), nil))))
	server, proxy := standInFor(t, "gitlab.com", http.StripPrefix("/api/v4/projects/ID/packages/generic/lib", files))
	calling := func(tool, file, code string) *rig.Workdir {
		c := newCaller(t, tool, map[string]string{file: code})
		trust(c, server)
		c.Env["HTTPS_PROXY"], c.Env["https_proxy"], c.Env["NO_PROXY"], c.Env["no_proxy"] = proxy.URL, proxy.URL, "", ""
		return c
	}

	requirePets(t, calling(rig.Terraform, "main.tf", fmt.Sprintf(petCalls, archive, archive+"//many")))
	unit := calling(rig.Terragrunt, "terragrunt.hcl", fmt.Sprintf("terraform {\n  source = %q\n}\ninputs = { prefix = \"one\" }\n", archive))
	assert.Equal(t, "one", plannedPrefix(t, plannedChanges(unit), "random_pet.this"))
}
