//go:build sweep

package adopt_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/rig"
)

var communityModules = []string{"s3-bucket", "sqs", "sns", "kms"}

// community is one root that calls each example of the modules, so that the aws provider starts only once.
type community struct {
	w    *rig.Workdir
	moto rig.Moto
	// clones holds the folder of each module by its name.
	clones map[string]string
	// calls holds the address of each call of one of the modules, as the root sees it.
	calls []string
}

func newCommunity(t *testing.T) *community {
	folder := os.Getenv("TFMODGEN_COMMUNITY")
	require.NotEmpty(t, folder, "set TFMODGEN_COMMUNITY to a folder with clones of terraform-aws-s3-bucket, -sqs, -sns and -kms")
	c := &community{moto: rig.StartMoto(t), clones: map[string]string{}}
	c.w = rig.NewWorkdir(t, rig.Terraform, c.moto.Env(t))
	for _, name := range communityModules {
		found, _ := filepath.Glob(filepath.Join(folder, "*terraform-aws-"+name))
		require.Len(t, found, 1, name)
		c.clones[name] = found[0]
	}
	root := c.moto.Provider()
	for _, name := range communityModules {
		examples, _ := filepath.Glob(filepath.Join(c.clones[name], "examples", "*", "main.tf"))
		for _, main := range examples {
			label := "ex_" + name + "_" + filepath.Base(filepath.Dir(main))
			if !slices.Contains(leftOut, label) {
				c.addExample(label, filepath.Dir(main))
				root += fmt.Sprintf("module %q {\nsource = \"./%[1]s\"\n}\n", label)
			}
		}
	}
	c.w.WriteAll(map[string]string{"main.tf": root, "README.md": "One example uploads this file.\n"})
	return c
}

// leftOut holds the examples, blocks and arguments that are not copied. They need a service that moto lacks, a
// download, or a release of a module that is years old.
var leftOut = []string{
	"ex_s3-bucket_table-bucket", "ex_s3-bucket_vectors",
	"ex_s3-bucket_notification/download_package", "ex_s3-bucket_notification/lambda_function1",
	"ex_s3-bucket_notification/lambda_function2", "ex_s3-bucket_notification/all_notifications/lambda_notifications",
	"ex_s3-bucket_notification/sns_topic1", "ex_s3-bucket_notification/sns_topic2",
	"ex_s3-bucket_notification/all_notifications/sns_notifications",
}

// notOnMoto matches the resources that moto cannot make. They stay in the code, and every plan would create them.
var notOnMoto = regexp.MustCompile(strings.Join([]string{
	`module\.kms_\w*(external|replica)\.`,
	`directory-bucket\.module\.(simple|complete|inventory_destination_bucket\.aws_s3_bucket_policy)\.`,
	`complete\.module\.s3_bucket\.aws_s3_bucket_(logging|lifecycle_configuration)\.`,
	`aws_sns_topic_data_protection_policy`,
}, "|"))

// apply makes all that moto can, and gives the addresses of what it made. It forgets the calls that made nothing.
func (c *community) apply() (made []string) {
	c.w.Run("init").OK(c.w.T)
	args := []string{"apply", "-auto-approve", "-no-color", "-parallelism=60"}
	for _, change := range c.w.Plan().ResourceChanges {
		if change.Mode == tfjson.ManagedResourceMode && !notOnMoto.MatchString(change.Address) {
			made, args = append(made, change.Address), append(args, "-target="+change.Address)
		}
	}
	c.w.Run(args...).OK(c.w.T)
	c.calls = slices.DeleteFunc(c.calls, func(call string) bool {
		return !slices.ContainsFunc(made, func(address string) bool { return strings.HasPrefix(address, call+".") })
	})
	return made
}

var registrySource = regexp.MustCompile(`terraform-aws-modules/([\w-]+)/aws`)

// addExample copies an example's code, with the mock for its providers and the clones for its modules.
func (c *community) addExample(label, dir string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.tf"))
	for _, path := range paths {
		src, err := os.ReadFile(path)
		require.NoError(c.w.T, err)
		file, diags := hclwrite.ParseConfig(src, path, hcl.InitialPos)
		require.Empty(c.w.T, diags)
		providers := ""
		for _, block := range file.Body().Blocks() {
			name := label + "/" + strings.Join(block.Labels()[max(len(block.Labels())-1, 0):], "")
			switch alias := block.Body().GetAttribute("alias"); {
			case block.Type() == "provider" && alias != nil:
				providers += strings.Replace(c.moto.Provider(), "{\n", "{\n"+string(alias.BuildTokens(nil).Bytes()), 1)
				fallthrough
			case block.Type() == "provider" || block.Type() == "terraform" || slices.Contains(leftOut, name):
				file.Body().RemoveBlock(block)
			case block.Type() == "module":
				c.addCall(name, dir, block.Body())
			}
		}
		c.w.Write(label+"/"+filepath.Base(path), string(file.Bytes())+providers)
	}
}

// addCall gives a call an absolute path, from which Terraform installs the module as it would from a registry.
func (c *community) addCall(name, dir string, call *hclwrite.Body) {
	source := strings.Trim(string(call.GetAttribute("source").Expr().BuildTokens(nil).Bytes()), ` "`)
	path := filepath.Join(dir, source)
	if match := registrySource.FindStringSubmatch(source); match != nil {
		path = c.clones[match[1]]
	}
	call.SetAttributeValue("source", cty.StringVal(path))
	for argument := range call.Attributes() {
		if argument == "version" || slices.Contains(leftOut, name+"/"+argument) {
			call.RemoveAttribute(argument)
		}
	}
	c.calls = append(c.calls, "module."+strings.Replace(name, "/", ".module.", 1))
}

var catalogBlueprints = []string{
	"aws_bucket", "aws_directory_bucket", "aws_queue", "aws_topic", "aws_key", "aws_imported_key",
}

// adopt runs adopt with a proof on all the calls.
func (c *community) adopt(flags ...string) report {
	args := []string{"--recursive"}
	for _, call := range c.calls {
		args = append(args, call[strings.LastIndex(call, "module."):])
	}
	for _, blueprint := range catalogBlueprints {
		args = append(args, "--into", blueprint)
	}
	return adoptCalls(c.w, append(args, flags...)...)
}

// tally counts the calls that are gone, and logs why the others stay.
func (c *community) tally(r report) (moved, all int) {
	for _, call := range c.calls {
		example, address, _ := strings.Cut(strings.TrimPrefix(call, "module."), ".")
		stays := false
		for _, left := range r.Left {
			if left.Address == address && filepath.Dir(left.File) == example {
				c.w.T.Logf("%s stays (%s): %s", call, left.Reason, left.Message)
				stays = true
			}
		}
		if !stays {
			moved++
		}
	}
	return moved, len(c.calls)
}

func TestCommunityModules(t *testing.T) {
	c := newCommunity(t)
	made := c.apply()
	c.w.Write("tfmodgen.hcl", "provider \"aws\" {\nsource = \"hashicorp/aws\"\nversion = \"6.46.0\"\ninclude = []\n}\n")
	c.w.Tfmodgen(append([]string{"add"}, catalogBlueprints...)...).OK(t)
	original := map[string]string{}
	for name, text := range c.w.Snapshot() {
		if strings.HasPrefix(name, "ex_") && strings.HasSuffix(name, ".tf") {
			original[name] = text
		}
	}

	moved, all := c.tally(c.adopt())
	t.Logf("with no change: %d of %d calls", moved, all)

	c.w.WriteAll(original)
	c.w.Run("get").OK(t)
	r := c.adopt("--allow-changes")
	moved, all = c.tally(r)
	t.Logf("with --allow-changes: %d of %d calls, %d changes, %d resources in plain modules",
		moved, all, len(r.Changes), len(r.NotGrouped))
	assert.GreaterOrEqual(t, 100*moved, 85*all)

	// moto forgets some settings, so a few resources are replaced in every plan. The proof has compared those.
	var kept []string
	for _, change := range c.w.Plan("-refresh=false").ResourceChanges {
		if !change.Change.Actions.Delete() && !change.Change.Actions.Create() {
			kept = append(kept, cmp.Or(change.PreviousAddress, change.Address))
		}
	}
	assert.Subset(t, kept, made)
	t.Logf("%d resources", len(made))
}
