package inline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// plan inlines module.a of a root, which has the module in ./m. Its resources need no schema.
func plan(t testing.TB, root, module string, more ...string) *Result {
	dir := t.TempDir()
	files := append([]string{"main.tf", root, "m/main.tf", module, "terraform.tfstate", ""}, more...)
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(files[i+1]+"\n"), 0o644))
	}
	tree, err := refs.Load(t.Context(), []string{dir}, false)
	require.NoError(t, err)
	_, calls, _, err := Find(tree, locate.NewFinder(locate.Library{}), []config.Glob{{Pattern: "a"}})
	require.NoError(t, err)
	result, err := New(Options{MovedFile: "moved.tf"}).Plan(t.Context(), tree.Modules, calls, nil)
	require.NoError(t, err)
	return result
}

func call(arguments string) string { return "module \"a\" {\nsource = \"./m\"\n" + arguments + "\n}" }

func resource(name, body string) string {
	return "\nresource \"terraform_data\" \"" + name + "\" {\n" + body + "\n}\n"
}

func precondition(code string) string {
	return "lifecycle {\nprecondition {\ncondition = " + code + "\nerror_message = \"No.\"\n}\n}"
}

// plain leaves out the layout, which the tests of whole folders check.
func plain(code string) string { return strings.Join(strings.Fields(edit.Format(code)), " ") }

func TestNewCode(t *testing.T) {
	const x = "variable \"x\" {}\n"
	for name, c := range map[string]struct {
		root, module, want string
		moves              []string
	}{
		"a count of one goes": {
			root: call("x = true"), module: x + resource("this", "count = var.x ? 1 : 0\ninput = count.index"),
			want: resource("a", "input = 0"), moves: []string{"module.a.terraform_data.this[0] terraform_data.a"},
		},
		"a count that is not static stays": {
			root: call("x = var.on"), module: x + resource("this", "count = var.x ? 1 : 0"),
			want: resource("a", "count = var.on ? 1 : 0"), moves: []string{"module.a.terraform_data.this terraform_data.a"},
		},
		"each entry of a map gets a block": {
			root: call(`x = { "p/q" = 1 }`), module: x + resource("this", "for_each = var.x\ninput = each.value"),
			want:  resource("a_p_q", "input = 1"),
			moves: []string{`module.a.terraform_data.this["p/q"] terraform_data.a_p_q`},
		},
		"a member's condition filters the call's instances": {
			root: call("count = 1\nx = var.on"), module: x + resource("this", "count = var.x ? 1 : 0"),
			want:  resource("a", "for_each = { for key, value in range(1) : key => value if var.on }"),
			moves: []string{`module.a[0].terraform_data.this[0] terraform_data.a["0"]`},
		},
		"scanners can follow the entries of a local": {
			root:   "locals { m = { k = { v = 1 } } }\n" + call("count = 1\nx = local.m"),
			module: x + resource("this", "for_each = { for k, v in var.x : k => v }\ninput = each.value.v"),
			want:   "locals { m = { k = { v = 1 } } }" + resource("a_k", "count = 1\ninput = local.m.k.v"),
		},
		"a name that is taken": {
			root: resource("a", "") + call(""), module: resource("this", "input = 1"),
			want: resource("a", "") + resource("a_2", "input = 1"),
		},
		"a uuid that is read once stays in place": {
			root: call("x = uuid()"), module: x + resource("this", "input = var.x"), want: resource("a", "input = uuid()"),
		},
		"a uuid that is read twice becomes a local": {
			root: call("x = uuid()"), module: x + resource("this", "input = [var.x, var.x]"),
			want: resource("a", "input = [local.a_x, local.a_x]") + "locals {\na_x = uuid()\n}",
		},
		"that local has an element for each instance": {
			root: call("count = 2\nx = uuid()"), module: x + resource("this", "input = [var.x, var.x]"),
			want: resource("a", "count = 2\ninput = [local.a_x[count.index], local.a_x[count.index]]") +
				"locals {\na_x = [for instance in range(2) : uuid()]\n}",
		},
		"an output's type": {
			root:   call("") + "\noutput \"o\" { value = module.a.o }",
			module: "output \"o\" {\ntype = set(string)\nvalue = [2, 1, 2]\n}", want: `output "o" { value = toset(["1", "2"]) }`,
		},
		"a data source that nothing reads goes": {
			root: call(""), module: `data "terraform_remote_state" "x" {}` + resource("this", "input = 1"),
			want: resource("a", "input = 1"),
		},
		"a data source that a local or an output reads stays": {
			root: call("") + "\noutput \"o\" { value = module.a.o }",
			module: `data "terraform_remote_state" "x" {}` + "\nlocals { l = [uuid(), data.terraform_remote_state.x.id] }\n" +
				`output "o" { value = local.l }`,
			want: `data "terraform_remote_state" "a" {}` + "\nlocals {\na_l = [uuid(), data.terraform_remote_state.a.id]\n}\n" +
				`output "o" { value = local.a_l }`,
		},
		"templatestring keeps a reference": {
			root: call(`x = "t"`), module: x + resource("this", "input = templatestring(var.x, {})"),
			want: resource("a", `input = [for template in ["t"] : templatestring(template, {})][0]`),
		},
		"a provider's function has it declared": {
			root: call(""), module: resource("this", `input = provider::time::rfc3339_parse("")`),
			want: resource("a", `input = provider::time::rfc3339_parse("")`) +
				"terraform {\nrequired_providers {\ntime = {\nsource = \"hashicorp/time\"\n}\n}\n}",
		},
		"a condition that holds goes": {
			root: call("x = 1"), module: x + resource("this", "input = 1\n"+precondition("var.x > 0")),
			want: resource("a", "input = 1"),
		},
		"a condition still refers to something": {
			root: call(`x = "a"`), module: x + resource("this", precondition(`md5(var.x) != ""`)),
			want: resource("a", precondition(`[md5("a") != "", path.module][0]`)),
		},
		"a comment for a scanner goes to every block": {
			root: "#trivy:ignore:x\n" + call(""), module: resource("this", "input = 1") + resource("b", "input = 2"),
			want: "#trivy:ignore:x" + resource("a", "input = 1") + "#trivy:ignore:x" + resource("a_b", "input = 2"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := plan(t, c.root, c.module)
			require.Empty(t, result.Left)
			require.Equal(t, plain(c.want), plain(string(result.Changes[len(result.Changes)-1].After)))
			for i, want := range c.moves {
				move := result.Inlined[0].Moves[i]
				require.Equal(t, want, fmt.Sprint(move.From, " ", move.To))
			}
		})
	}
}

func TestCallsThatStay(t *testing.T) {
	const x = "variable \"x\" {}\n"
	this := resource("this", "")
	for name, c := range map[string]struct {
		root, module string
		want         refactor.Reason
	}{
		"an unknown input":  {call("y = 1"), this, Invalid},
		"a missing input":   {call(""), x + resource("this", "input = var.x"), Invalid},
		"a cycle":           {call(""), "locals { l = local.l }" + resource("this", "input = local.l"), Invalid},
		"a provider block":  {call(""), `provider "random" {}` + this, Unsupported},
		"ephemeralasnull":   {call("x = 1"), x + resource("this", "input = ephemeralasnull(var.x)"), Unsupported},
		"a random for_each": {call("for_each = { a = uuid() }"), this, Unsupported},
		"two repetitions":   {call("count = 2\nx = var.n"), x + resource("this", "count = var.x"), NestedRepetition},
		"no module":         {`module "a" { source = "acme/thing/aws" }`, "", NotInstalled},
		"a variable source": {
			"variable \"s\" { default = \"./m\" }\nmodule \"a\" { source = var.s }", this, VariableSource,
		},
		"another provider of the name": {
			"terraform {\nrequired_providers {\ntime = { source = \"acme/time\" }\n}\n}\n" + call(""),
			resource("this", "input = provider::time::f()"), Provider,
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := plan(t, c.root, c.module)
			require.Len(t, result.Left, 1)
			require.Equal(t, c.want, result.Left[0].Refusal.Reason, result.Left[0].Refusal.Detail)
			require.Empty(t, result.Changes)
		})
	}
}

func TestLocalsThatDoubleGrowInAStraightLine(t *testing.T) {
	for _, double := range []string{`"${@}-${@}"`, `[@, @]`, `{ a = @, b = @ }`, `var.x == "" ? @ : @`, `max(@, @)`} {
		for _, repetition := range []string{"", "count = 2"} {
			size := func(count int) int {
				module := "variable \"x\" {}\nlocals {\nl0 = var.x\n"
				for i := range count {
					module += fmt.Sprintf("l%d = %s\n", i+1, strings.ReplaceAll(double, "@", fmt.Sprint("local.l", i)))
				}
				module += "}" + resource("this", fmt.Sprint("input = local.l", count))
				result := plan(t, call("x = var.name\n"+repetition), module)
				require.Empty(t, result.Left, double)
				return len(result.Changes[1].After)
			}
			require.Less(t, size(40), 3*size(20), double)
		}
	}
}
