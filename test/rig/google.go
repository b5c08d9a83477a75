package rig

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// GoogleProvider configures the provider for the environment of GoogleEnv.
const GoogleProvider = "provider \"google\" {\n  access_token = \"dummy\"\n}\n"

// GoogleEnv is Env with every request sent to a server on loopback that has nothing. A plan of new resources needs
// no answer.
func GoogleEnv(t testing.TB, mirrors ...string) map[string]string {
	t.Helper()
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	env := Env(t, mirrors...)
	env["HTTP_PROXY"], env["HTTPS_PROXY"] = server.URL, server.URL
	env["GCE_METADATA_HOST"] = server.Listener.Addr().String()
	env["NO_PROXY"], env["no_proxy"] = "", ""
	return env
}
