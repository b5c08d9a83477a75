package rig

import (
	"fmt"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Moto is a mock of AWS on loopback. `scripts/tools.sh moto` installs it.
type Moto struct {
	// URL is its address, such as http://127.0.0.1:5000.
	URL string
}

// StartMoto runs an empty mock until the test ends.
func StartMoto(t testing.TB) Moto {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	moto, port := Moto{URL: "http://" + free.Addr().String()}, fmt.Sprint(free.Addr().(*net.TCPAddr).Port)
	require.NoError(t, free.Close())
	server := Command(t.TempDir(), nil, Tool(t, "moto_server"), "-H", "127.0.0.1", "-p", port)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	require.Eventually(t, func() bool {
		response, err := http.Get(moto.URL + "/moto-api/")
		return err == nil && response.Body.Close() == nil
	}, 3*time.Minute, 200*time.Millisecond, "moto did not start")
	return moto
}

// Provider returns an aws provider block that reaches only the mock. The mock is also its proxy,
// so a service that is not listed, or that puts the account's number before the host, goes nowhere else.
func (m Moto) Provider() string {
	var endpoints string
	for _, service := range []string{"cloudwatchlogs", "dynamodb", "ec2", "iam", "kms", "s3", "s3control", "sns", "sqs", "ssm", "sts"} {
		endpoints += fmt.Sprintf("    %s = %q\n", service, m.URL)
	}
	return fmt.Sprintf(`
provider "aws" {
  region                  = "us-east-1"
  access_key              = "dummy"
  secret_key              = "dummy"
  skip_metadata_api_check = true
  s3_use_path_style       = true
  max_retries             = 1
  http_proxy              = %[1]q
  https_proxy             = %[1]q

  endpoints {
%[2]s  }
}
`, m.URL, endpoints)
}

// Env is rig.Env, with the variables that keep any other client of AWS to the mock.
func (m Moto) Env(t testing.TB) map[string]string {
	t.Helper()
	env := Env(t)
	env["AWS_ENDPOINT_URL"], env["AWS_EC2_METADATA_DISABLED"], env["AWS_REGION"] = m.URL, "true", "us-east-1"
	env["AWS_ACCESS_KEY_ID"], env["AWS_SECRET_ACCESS_KEY"], env["AWS_SESSION_TOKEN"], env["AWS_PROFILE"] = "dummy", "dummy", "", ""
	env["NO_PROXY"], env["no_proxy"] = "", ""
	return env
}
