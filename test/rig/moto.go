package rig

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
)

// Moto is a mock of AWS on loopback. `scripts/tools.sh moto` installs it.
type Moto struct {
	// URL is its address, such as http://127.0.0.1:5000.
	URL string
}

// StartMoto runs an empty mock until the test ends.
func StartMoto(t testing.TB) Moto {
	t.Helper()
	port := freePorts(t, 1)[0]
	target := &url.URL{Scheme: "http", Host: "127.0.0.1:" + port}
	ready := func() bool {
		response, err := http.Get(target.JoinPath("moto-api/").String())
		return err == nil && response.Body.Close() == nil
	}
	startServer(t, t.TempDir(), ready, "moto_server", "-H", "127.0.0.1", "-p", port)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{} // the default one would obey HTTP_PROXY
	front := httptest.NewServer(keepQueuePolicies(keepBucketTags(proxy)))
	t.Cleanup(front.Close)
	return Moto{URL: front.URL}
}

var motoServices = []string{
	"acm", "appautoscaling", "cloudwatchlogs", "dynamodb", "ec2", "ecr", "elasticache", "elbv2", "iam", "kms", "lambda",
	"rds", "redshift", "route53", "s3", "s3control", "secretsmanager", "sns", "sqs", "ssm", "sts", "wafv2",
}

// Provider returns an aws provider block that reaches only the mock. The mock is also its proxy,
// so a service that is not listed, or that puts the account's number before the host, goes nowhere else.
func (m Moto) Provider() string {
	var endpoints string
	for _, service := range motoServices {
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
