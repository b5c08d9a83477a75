//go:build sweep

package bench

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

// firstRelease is the commit whose modules the plan's cost is measured against.
const firstRelease = "1efcb22"

// everyday holds ten common types, each with arguments that the real provider plans without a request. # is the call's number.
var everyday = map[string]map[string]string{
	"aws_cloudwatch_log_group": {"name": `"log-#"`, "retention_in_days": "30"},
	"aws_db_instance":          {"identifier": `"db-#"`, "engine": `"postgres"`, "instance_class": `"db.t3.micro"`, "allocated_storage": "20"},
	"aws_iam_role":             {"name": `"role-#"`, "assume_role_policy": `jsonencode({ Version = "2012-10-17", Statement = [] })`},
	"aws_instance":             {"ami": `"ami-12345678"`, "instance_type": `"t3.micro"`, "tags": `{ Name = "web-#" }`},
	"aws_lambda_function":      {"function_name": `"fn-#"`, "role": `"arn:aws:iam::123456789012:role/fn"`, "handler": `"main"`, "runtime": `"python3.12"`, "filename": `"fn.zip"`},
	"aws_s3_bucket":            {"bucket": `"bucket-#"`, "tags": `{ Team = "data" }`},
	"aws_security_group":       {"name": `"group-#"`, "vpc_id": `"vpc-12345678"`},
	"aws_sqs_queue":            {"name": `"queue-#"`, "delay_seconds": "5"},
	"aws_subnet":               {"vpc_id": `"vpc-12345678"`, "cidr_block": `"10.0.1.0/24"`},
	"aws_vpc":                  {"cidr_block": `"10.0.0.0/16"`, "tags": `{ Name = "net-#" }`},
}

var everydayTypes = slices.Sorted(maps.Keys(everyday))

// form is one way to write the same resources.
type form struct {
	name string
	// generator is "" for raw resources.
	generator string
	rules     string
	// target is the most that its plan may cost on the replay provider, as a share of the released modules'. 0 is none.
	target float64
}

func forms(b *testing.B) []form {
	current := rig.Build(b, "./cmd/tfmodgen")
	var only strings.Builder
	for _, name := range everydayTypes {
		fmt.Fprintf(&only, "module %q {\noutputs = [\"id\"]\nonly = [\"%s\"]\n}\n", name, strings.Join(slices.Sorted(maps.Keys(everyday[name])), `", "`))
	}
	return []form{
		{name: "raw"},
		{name: "released", generator: buildRelease(b)},
		{name: "default", generator: current, target: 0.75},
		{name: "read_only", generator: current, rules: `module "*" { outputs = "read_only" }`},
		{name: "id_arn", generator: current, rules: `module "*" { outputs = ["id", "arn"] }`, target: 0.3},
		{name: "only", generator: current, rules: only.String(), target: 0.2},
	}
}

// buildRelease compiles the first release from this repository's history.
func buildRelease(b *testing.B) string {
	dir := b.TempDir()
	rig.Run(b, rig.Command(rig.Path(), nil, "git", "archive", "--output", filepath.Join(dir, "source.tar"), firstRelease)).OK(b)
	rig.Run(b, rig.Command(dir, nil, "tar", "xf", "source.tar")).OK(b)
	rig.Run(b, rig.Command(dir, nil, "go", "build", "-trimpath", "-o", "tfmodgen", "./cmd/tfmodgen")).OK(b)
	return filepath.Join(dir, "tfmodgen")
}

func everydayCalls(calls int, isRaw bool) string {
	var text strings.Builder
	for i := range calls {
		name := everydayTypes[i%len(everydayTypes)]
		if isRaw {
			fmt.Fprintf(&text, "resource %q \"c%d\" {\n", name, i)
		} else {
			fmt.Fprintf(&text, "module \"c%d\" {\nsource = \"./modules/aws/r/%s\"\n", i, name)
		}
		for argument, value := range everyday[name] {
			fmt.Fprintf(&text, "%s = %s\n", argument, strings.ReplaceAll(value, "#", fmt.Sprint(i)))
		}
		text.WriteString("}\n")
	}
	return text.String()
}

// planner plans root modules with one program and one aws provider.
type planner struct {
	tool, dump, version string
	env                 map[string]string
	// prelude declares and configures the provider.
	prelude string
}

// cost generates a library if there is a generator, plans the files, and reports the processor time of the program and its provider.
func (p planner) cost(b *testing.B, generator, rules string, resources int, files map[string]string) time.Duration {
	dir := b.TempDir()
	rig.Write(b, dir, files)
	rig.Write(b, dir, map[string]string{"providers.tf": p.prelude, "tfmodgen.hcl": rules + fmt.Sprintf(
		"\nprovider \"aws\" {\nsource = \"hashicorp/aws\"\nversion = %q\nschema = %q\nkinds = [\"resource\"]\ninclude = [\"%s\"]\n}\n",
		p.version, p.dump, strings.Join(everydayTypes, `", "`))})
	if generator != "" {
		rig.Run(b, rig.Command(dir, p.env, generator, "gen")).OK(b)
	}
	rig.Run(b, rig.Command(dir, p.env, rig.Tool(b, p.tool), "init")).OK(b)
	var spent time.Duration
	for b.Loop() {
		plan := rig.Command(dir, p.env, rig.Tool(b, p.tool), "plan", "-no-color")
		require.Contains(b, rig.Run(b, plan).OK(b).Stdout, fmt.Sprintf("Plan: %d to add", resources))
		spent += plan.ProcessState.UserTime() + plan.ProcessState.SystemTime()
	}
	spent /= time.Duration(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(spent.Seconds(), "cpu-s")
	return spent
}

// compare plans the everyday types in each form.
func (p planner) compare(b *testing.B, all []form, calls int) {
	costs := map[string]time.Duration{}
	for _, f := range all {
		b.Run(f.name, func(b *testing.B) {
			costs[f.name] = p.cost(b, f.generator, f.rules, calls, map[string]string{"main.tf": everydayCalls(calls, f.generator == "")})
			for _, other := range []string{"raw", "released"} {
				if costs[other] > 0 {
					b.ReportMetric(costs[f.name].Seconds()/costs[other].Seconds(), "of-"+other)
				}
			}
			if f.target > 0 && p.version == replay.Version {
				b.ReportMetric(f.target, "target")
			}
		})
	}
}

// BenchmarkPlan has the cases TOOL/100/FORM, TOOL/blueprint/FORM, TOOL/aws/FORM and TOOL/1000/FORM.
func BenchmarkPlan(b *testing.B) {
	awsDump := rig.Dump(b, "aws", "6.46.0")
	schemas, err := dump.Read(awsDump)
	require.NoError(b, err)
	served := slices.DeleteFunc(dump.Types(schemas), func(typ dump.Type) bool {
		return typ.Kind != dump.Resource || everyday[typ.Name] == nil && !strings.Contains(bucketBlueprint, `"`+typ.Name+`"`)
	})
	required, all := replay.RequiredProviders(served...), forms(b)
	replayed := replay.Env(b, replay.Install(b, dump.Of(served...)))
	for _, tool := range []string{rig.Terraform, rig.OpenTofu} {
		b.Run(tool, func(b *testing.B) {
			p := planner{tool: tool, dump: awsDump, version: replay.Version, env: replayed, prelude: required}
			b.Run("100", func(b *testing.B) { p.compare(b, all, 100) })
			b.Run("blueprint", p.compareBlueprint)
			b.Run("aws", func(b *testing.B) {
				env, provider := offlineAWS(b)
				planner{tool: tool, dump: awsDump, version: "6.46.0", env: env, prelude: required + provider}.compare(b, all, 100)
			})
			b.Run("1000", func(b *testing.B) { p.compare(b, all, 1000) })
		})
	}
}

// offlineAWS configures the real provider with dummy keys and no look-ups. Every endpoint is a local server that must get no request.
func offlineAWS(b *testing.B) (env map[string]string, provider string) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusBadRequest)
	}))
	b.Cleanup(func() {
		server.Close()
		require.Zero(b, requests.Load(), "the provider made requests")
	})
	env = rig.Env(b)
	maps.Copy(env, map[string]string{"AWS_ENDPOINT_URL": server.URL, "AWS_EC2_METADATA_DISABLED": "true", "AWS_PROFILE": ""})
	var endpoints strings.Builder
	for _, service := range []string{"ec2", "iam", "lambda", "logs", "rds", "s3", "sqs", "sts"} {
		fmt.Fprintf(&endpoints, "%s = %q\n", service, server.URL)
	}
	return env, `provider "aws" {
  region                      = "us-east-1"
  access_key                  = "dummy"
  secret_key                  = "dummy"
  s3_use_path_style           = true
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_region_validation      = true
  skip_requesting_account_id  = true
  endpoints {
` + endpoints.String() + "}\n}\n"
}
