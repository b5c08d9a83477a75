//go:build sweep

package examples

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tfmodgen/internal/provider/schema"
	"tfmodgen/test/rig"
)

// generate writes the modules of some resource types, with the pages in the folder that a variable names.
// TFMODGEN_PROGRAM names another build of tfmodgen, to compare with.
func generate(w *rig.Workdir, provider, version, pagesVariable string, types []string) {
	pages := os.Getenv(pagesVariable)
	require.NotEmpty(w.T, pages, "set %s to a checkout of the provider's repository", pagesVariable)
	program := os.Getenv("TFMODGEN_PROGRAM")
	if program == "" {
		program = rig.Build(w.T, "./cmd/tfmodgen")
	}
	args := []string{"gen", "--provider", "hashicorp/" + provider + "@" + version, "--kind", "resource"}
	w.T.Log(w.Exec(program, slices.Concat(args, []string{"--docs", pages, "--learn"}, types)...).OK(w.T).Stderr)
}

// event is a line of Terraform's -json output.
type event struct {
	Type       string
	Hook       struct{ Resource struct{ Addr string } }
	Diagnostic struct {
		Severity, Summary, Detail, Address string
		Range                              struct{ Filename string }
	}
}

var typeInPlace = regexp.MustCompile(`(?:^module\.|/r/)(\w+)`)

// apply applies the examples of some types in one root, and gives why each was not accepted, if it was not.
func apply(w *rig.Workdir, provider, settings string, types []string, patience time.Duration) map[string]string {
	root := settings
	refusals := map[string]string{}
	for _, name := range types {
		root += fmt.Sprintf("module %q { source = \"./modules/%s/r/%[1]s/examples/basic\" }\n", name, provider)
		refusals[name] = "not finished"
	}
	w.Write("main.tf", root)
	w.Run("get").OK(w.T)
	if _, err := os.Stat(filepath.Join(w.Dir, ".terraform.lock.hcl")); err != nil {
		w.Run("init").OK(w.T)
	}
	// An interrupted Terraform saves its state.
	result := w.Exec("timeout", "--foreground", "-s", "INT", "-k", "30", fmt.Sprint(patience.Seconds()),
		w.Tool, "apply", "-auto-approve", "-json", "-parallelism=40")
	hasStarted := false
	for line := range strings.Lines(result.Stdout) {
		var e event
		require.NoError(w.T, json.Unmarshal([]byte(line), &e))
		hasStarted = hasStarted || e.Type == "apply_start"
		name := typeInPlace.FindStringSubmatch(
			cmp.Or(e.Hook.Resource.Addr, e.Diagnostic.Address, e.Diagnostic.Range.Filename),
		)
		switch {
		case name == nil:
		case e.Type == "apply_complete":
			delete(refusals, name[1])
		case e.Diagnostic.Severity == "error":
			refusals[name[1]] = strings.Join(strings.Fields(e.Diagnostic.Summary+" "+e.Diagnostic.Detail), " ")
		}
	}
	// An example that fails its plan stops all the others.
	rest := slices.DeleteFunc(slices.Clone(types), func(name string) bool { return refusals[name] != "not finished" })
	if !hasStarted && len(rest) > 0 {
		require.Less(w.T, len(rest), len(types), result.Stdout)
		maps.DeleteFunc(refusals, func(name, _ string) bool { return slices.Contains(rest, name) })
		maps.Copy(refusals, apply(w, provider, settings, rest, patience))
	}
	return refusals
}

func logShare(t *testing.T, refusals map[string]string, total int) (share float64) {
	for _, name := range slices.Sorted(maps.Keys(refusals)) {
		t.Logf("refused %s: %.300s", name, refusals[name])
	}
	share = float64(total-len(refusals)) / float64(total)
	t.Logf("accepted %d of %d (%.0f%%)", total-len(refusals), total, 100*share)
	return share
}

func TestSweepKubernetes(t *testing.T) {
	dump, err := schema.ReadFile(rig.Path("schemas", "kubernetes-3.1.0.json.gz"))
	require.NoError(t, err)
	types := slices.DeleteFunc(slices.Clone(dump[0].Types(schema.Resource)), func(name string) bool {
		block, err := dump[0].Decode(schema.Resource, name)
		require.NoError(t, err)
		return block.Deprecated
	})
	cluster := rig.StartKubernetes(t)
	cluster.RunControllers(t)
	w := rig.NewWorkdir(t, rig.Terraform, cluster.Env(t))
	generate(w, "kubernetes", "3.1.0", "TFMODGEN_KUBERNETES_PAGES", types)

	// Each goes alone, so that none finds what another has made.
	applyEach := func(types []string) map[string]string {
		refusals := map[string]string{}
		for _, name := range types {
			maps.Copy(refusals, apply(w, "kubernetes", cluster.Provider(), []string{name}, time.Minute))
			w.Run("destroy", "-auto-approve", "-refresh=false")
			require.NoError(t, os.RemoveAll(filepath.Join(w.Dir, "terraform.tfstate")))
		}
		return refusals
	}
	refusals, served := applyEach(types), len(types)
	maps.DeleteFunc(refusals, func(name, refusal string) bool {
		isUnserved := strings.Contains(refusal, "the server could not find the requested resource")
		if isUnserved {
			t.Logf("not served: %s", name)
			served--
		}
		return isUnserved
	})
	t.Log("On an empty server:")
	logShare(t, refusals, served)

	objects := rig.NewWorkdir(t, rig.Terraform, cluster.Env(t))
	objects.Write("main.tf", cluster.Provider()+editedObjects)
	objects.Apply()
	t.Log("With the objects that some examples edit:")
	require.GreaterOrEqual(t, logShare(t, applyEach(slices.Sorted(maps.Keys(refusals))), served), 0.85)
}

// editedObjects are for the types that make nothing, and only edit an object that exists. Their pages name these.
const editedObjects = `
resource "kubernetes_config_map_v1" "this" {
  metadata { name = "my-config" }
}
resource "kubernetes_secret_v1" "this" {
  metadata { name = "my-secret" }
}
resource "kubernetes_manifest" "node" {
  manifest = { apiVersion = "v1", kind = "Node", metadata = { name = "my-node.my-cluster.k8s.local" } }
}
resource "kubernetes_deployment_v1" "this" {
  metadata { name = "nginx-deployment" }
  spec {
    selector { match_labels = { app = "nginx" } }
    template {
      metadata { labels = { app = "nginx" } }
      spec {
        container {
          name  = "nginx"
          image = "nginx:1.27"
        }
      }
    }
  }
}
`

// everydayTypes are applied a group at a time, each on an empty mock, so that no example finds a parent
// that another has made.
var everydayTypes = [][]string{
	strings.Fields(`aws_acm_certificate aws_cloudwatch_event_rule aws_cloudwatch_log_group aws_cloudwatch_metric_alarm
		aws_dynamodb_table aws_ebs_volume aws_ecr_repository aws_ecs_cluster aws_ecs_task_definition aws_eip
		aws_iam_group aws_iam_policy aws_iam_role aws_iam_user aws_instance aws_internet_gateway aws_key_pair aws_kms_key
		aws_launch_template aws_route53_zone aws_s3_bucket aws_secretsmanager_secret aws_security_group aws_sns_topic
		aws_sqs_queue aws_ssm_parameter aws_vpc aws_api_gateway_rest_api aws_cognito_user_pool aws_db_parameter_group
		aws_efs_file_system aws_kinesis_stream`),
	strings.Fields(`aws_iam_role_policy aws_lambda_function aws_lb aws_lb_target_group aws_route53_record
		aws_route_table aws_s3_bucket_versioning aws_subnet`),
}

func TestSweepAWS(t *testing.T) {
	w := rig.NewWorkdir(t, rig.Terraform, rig.Env(t))
	generate(w, "aws", "6.46.0", "TFMODGEN_AWS_PAGES", slices.Concat(everydayTypes...))
	for i, types := range everydayTypes {
		t.Run(fmt.Sprint("group", i+1), func(t *testing.T) {
			moto := rig.StartMoto(t)
			group := &rig.Workdir{T: t, Dir: w.Dir, Tool: w.Tool, Env: moto.Env(t)}
			require.NoError(t, os.RemoveAll(filepath.Join(w.Dir, "terraform.tfstate")))
			logShare(t, apply(group, "aws", moto.Provider(), types, 3*time.Minute), len(types))
		})
	}

	// The test that users get must also apply, plan again and destroy on the mock.
	t.Run("terratest", func(t *testing.T) {
		moto := rig.StartMoto(t)
		w.Write("test/providers/aws.tf", moto.Provider())
		env := moto.Env(t)
		env["TFMODGEN_APPLY"] = "1"
		result := rig.Terratest(t, w.Dir, env, "-run=TestExamples/aws/r/^aws_(iam_role|s3_bucket)$").OK(t)
		want := map[string]string{"aws/r/aws_iam_role/basic": "PASS", "aws/r/aws_s3_bucket/basic": "PASS"}
		require.Equal(t, want, verdicts(result))
	})
}
