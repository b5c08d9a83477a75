package rig

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
)

// Misconfiguration is a check of trivy that failed.
type Misconfiguration struct {
	File, Resource, Check string
	// Severity is LOW, MEDIUM, HIGH or CRITICAL.
	Severity string
}

// Trivy scans the Terraform code and the Kubernetes manifests below dir with its built-in checks.
// It would download any remote module that the code calls.
func Trivy(t testing.TB, dir string) (found []Misconfiguration) {
	t.Helper()
	printed := Run(t, Command(dir, Env(t), Tool(t, "trivy"), "config", "--skip-check-update", "--skip-version-check",
		"--disable-telemetry", "--cache-dir", t.TempDir(), "--misconfig-scanners", "terraform,kubernetes",
		"--timeout", "2h", "--quiet", "--format", "json", ".")).OK(t).Stdout
	var report struct {
		Results []struct {
			Target            string
			Misconfigurations []struct {
				ID, Severity  string
				CauseMetadata struct{ Resource string }
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(printed), &report))
	for _, result := range report.Results {
		for _, m := range result.Misconfigurations {
			found = append(found, Misconfiguration{result.Target, m.CauseMetadata.Resource, m.ID, m.Severity})
		}
	}
	return found
}
