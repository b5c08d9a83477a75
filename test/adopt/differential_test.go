package adopt_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestInlinedExpressionsPlanTheSame(t *testing.T) {
	t.Parallel()
	compareInlined(t, rig.Terraform, 25, 1)
}

const expressionsPerBlueprint = 10

// Each place takes an expression at @, and converts it in its own way: not at all, to a string, to a map, to a list,
// or by an output's type.
var places = []struct{ kind, valid, code string }{
	{"A", "@", `resource "terraform_data" "NAME" { input = [@] }`},
	{"A", "jsonencode(@)", `resource "random_pet" "NAME" { prefix = jsonencode(@) }`},
	{"P", "tostring(@)", `resource "random_pet" "NAME" { keepers = { a = @ } }`},
	{"M", "[for v in values(@) : tostring(v)]", `resource "random_pet" "NAME" { keepers = @ }`},
	{"L", `join("", @)`, `resource "random_shuffle" "NAME" { input = @ }`},
	// A plan's JSON does not tell a list from a tuple, nor a map from an object, but == does.
	{"L", "[for v in @ : v]", `resource "random_pet" "NAME" { prefix = @ == [for v in @ : v] }`},
	{"M", "keys(@)", `resource "random_pet" "NAME" { prefix = @ == { for k, v in @ : k => v } }`},
	{"A", "@", `output "NAME" { value = @ }`},
	{"A", "@", "locals { NAME = @ }\noutput \"NAME\" { value = [local.NAME, local.NAME == local.NAME] }"},
	{"L", `join("", @)`, "output \"NAME\" {\ntype = set(string)\nvalue = @\n}"},
}

// placed is a random expression in one of the places.
type placed struct{ name, expression, code string }

// compareInlined plans calls of random blueprints, inlines them, and wants the same values and marks in a second plan.
// TFMODGEN_UNDER_TEST can name another build of tfmodgen, to see what the test finds in it.
func compareInlined(t *testing.T, tool string, blueprints int, seed uint64) {
	w := newWorkdir(t, tool, rig.Env(t))
	program := cmp.Or(os.Getenv("TFMODGEN_UNDER_TEST"), rig.Build(t, "./cmd/tfmodgen"))
	expressions := w.planBlueprints(program, w.randomBlueprints(blueprints, seed))
	before := w.plannedValues()
	calls := w.Read("main.tf")

	var result struct {
		Inlined []struct{ Moves []struct{ From, To string } }
		Left    []struct{ Call, Reason, Message string }
	}
	args := []string{"inline", "--json", "--terraform", w.Tool, "--write", "--prove=false"}
	require.NoError(t, json.Unmarshal([]byte(w.run(program, args...)), &result))
	if failure := rig.Run(t, rig.Command(w.Dir, w.Env, w.Tool, "plan", "-no-color", "-out=plan")); failure.Code != 0 {
		require.FailNow(t, "the inlined code does not plan", "%d errors:\n%s", strings.Count(failure.Stderr, "Error: "), failure.Stderr)
	}
	after := w.plannedValues()
	movedTo := map[string]string{}
	for _, inlined := range result.Inlined {
		for _, move := range inlined.Moves {
			movedTo[move.From] = move.To
		}
	}
	differences := 0
	for address, want := range before {
		newAddress := cmp.Or(movedTo[address], address)
		if got := after[newAddress]; got != want {
			differences++
			name := expressionName.FindString(address)
			t.Errorf("%s: %s\nbefore: %s\nafter:  %s\ninlined: %s\n%s", address, expressions[name], want, got,
				blockAt(w.Read("main.tf"), newAddress), w.inputsOf(calls, name, expressions[name]))
		}
	}
	t.Logf("%d differences in %d expressions; %d of %d calls left", differences, len(expressions), len(result.Left), blueprints)
	for _, left := range result.Left {
		t.Logf("%s: %s", left.Call, left.Message)
		// A branch that is never taken may not fit its argument, which Terraform sees once more types are known.
		if !strings.Contains(left.Message, "Incorrect attribute value type") {
			assert.NotEqual(t, "validate", left.Reason, "the new code was wrong, and had to be put back")
		}
	}
	assert.Len(t, expressions, blueprints*expressionsPerBlueprint)
	assert.LessOrEqual(t, len(result.Left), blueprints/20)
}

var expressionName = regexp.MustCompile(`b\d+_e\d+`)

// randomBlueprint is a blueprint's inputs, and more expressions than it needs.
type randomBlueprint struct {
	maker      *expressionMaker
	candidates []placed
}

func (b randomBlueprint) call(source string) string {
	m := b.maker
	return fmt.Sprintf("%smodule %q {\nsource = %q\n%s}\n", m.rootVariables, m.name, source+m.name, m.arguments)
}

// randomBlueprints keeps the candidates that Terraform's can accepts.
func (w *workdir) randomBlueprints(count int, seed uint64) (blueprints []randomBlueprint) {
	random, probe := rand.New(rand.NewPCG(seed, 17)), newWorkdir(w.T, rig.Terraform, w.Env)
	hasTypedOutputs, root := w.Tool == probe.Tool, ""
	for i := range count {
		b, tests := randomBlueprint{maker: newExpressionMaker(fmt.Sprint("b", i), random)}, ""
		for j := range 4 * expressionsPerBlueprint {
			place := places[random.IntN(len(places))]
			if strings.Contains(place.code, "type =") && !hasTypedOutputs {
				place = places[0]
			}
			name, expression := fmt.Sprint(b.maker.name, "_e", j), b.maker.expression(place.kind, 1+random.IntN(3))
			fill := strings.NewReplacer("@", expression, "NAME", name).Replace
			b.candidates = append(b.candidates, placed{name, expression, fill(place.code)})
			tests += "can(" + fill(place.valid) + "),\n"
		}
		probe.Write(b.maker.name+"/main.tf", b.maker.variables+"output \"valid\" {\nvalue = [\n"+tests+"]\n}\n")
		root += b.call("./") + fmt.Sprintf("output %q {\nvalue = module.%[1]s.valid\nsensitive = true\n}\n", b.maker.name)
		blueprints = append(blueprints, b)
	}
	probe.Tool = w.Tool
	probe.Write("main.tf", root)
	probe.run(w.Tool, "init")
	outputs := probe.Plan().OutputChanges
	for i, b := range blueprints {
		blueprints[i].candidates = nil
		for j, isValid := range outputs[b.maker.name].After.([]any) {
			if isValid == true {
				blueprints[i].candidates = append(blueprints[i].candidates, b.candidates[j])
			}
		}
	}
	return blueprints
}

// planBlueprints generates and plans calls of the blueprints, and gives their expressions by name. A few expressions
// that passed can fail in their place, and the next candidates then stand in.
func (w *workdir) planBlueprints(program string, blueprints []randomBlueprint) map[string]string {
	for {
		expressions := w.writeBlueprints(blueprints)
		w.run(program, "gen")
		w.run(w.Tool, "init")
		result := rig.Run(w.T, rig.Command(w.Dir, w.Env, w.Tool, "plan", "-no-color", "-out=plan"))
		refused := expressionName.FindAllString(result.Stderr, -1)
		if len(refused) == 0 {
			result.OK(w.T)
			return expressions
		}
		isRefused := func(c placed) bool { return slices.Contains(refused, c.name) }
		for i, b := range blueprints {
			blueprints[i].candidates = slices.DeleteFunc(b.candidates, isRefused)
		}
		require.NoError(w.T, os.RemoveAll(filepath.Join(w.Dir, "modules")))
	}
}

func (w *workdir) writeBlueprints(blueprints []randomBlueprint) map[string]string {
	expressions, root := map[string]string{}, ""
	settings := "provider \"random\" {\nsource = \"hashicorp/random\"\nversion = \"3.9.0\"\ninclude = []\n}\n"
	for _, b := range blueprints {
		code := b.maker.variables + "resource \"random_uuid\" \"this\" {}\n"
		root += b.call("./modules/")
		for _, c := range b.candidates[:expressionsPerBlueprint] {
			expressions[c.name] = c.expression
			code += c.code + "\n"
			if strings.Contains(c.code, "output \"") {
				root += fmt.Sprintf("resource \"terraform_data\" %q {\ninput = [module.%s.%[1]s]\n}\n", c.name, b.maker.name)
			}
		}
		settings += fmt.Sprintf("blueprint %q {}\n", b.maker.name)
		w.Write("blueprints/"+b.maker.name+"/main.tf", code)
	}
	rig.Write(w.T, w.Dir, map[string]string{"tfmodgen.hcl": settings, "main.tf": root})
	return expressions
}

// plannedValues gives each resource's values and marks in the saved plan, by address.
func (w *workdir) plannedValues() map[string]string {
	values := map[string]string{}
	var plan tfjson.Plan
	require.NoError(w.T, json.Unmarshal([]byte(w.run(w.Tool, "show", "-json", "plan")), &plan))
	for _, change := range plan.ResourceChanges {
		text, err := json.Marshal([]any{change.Change.After, change.Change.AfterSensitive})
		require.NoError(w.T, err)
		values[change.Address] = string(text)
	}
	return values
}

func blockAt(code, address string) string {
	_, block, _ := strings.Cut(code, `resource "`+strings.Replace(address, ".", `" "`, 1)+`" `)
	block, _, _ = strings.Cut(block, "\n}\n")
	return block
}

// inputsOf gives the declarations and arguments of the variables that an expression reads, for a message.
func (w *workdir) inputsOf(root, name, expression string) (inputs string) {
	blueprint, _, _ := strings.Cut(name, "_")
	declaration := func(code, variable string) string {
		return strings.Join(strings.Fields(regexp.MustCompile(`(?s)variable "`+variable+`".*?\n}\n`).FindString(code)), " ")
	}
	_, call, _ := strings.Cut(root, `module "`+blueprint+`"`)
	for _, read := range regexp.MustCompile(`var\.(\w+)`).FindAllStringSubmatch(expression, -1) {
		argument := regexp.MustCompile(`\n` + read[1] + ` = (.*)`).FindStringSubmatch(call)[1]
		inputs += declaration(w.Read("blueprints/"+blueprint+"/main.tf"), read[1]) + " = " + argument + "\n"
		for _, hidden := range regexp.MustCompile(`var\.(\w+)`).FindAllStringSubmatch(argument, -1) {
			inputs += "  " + declaration(root, hidden[1]) + "\n"
		}
	}
	return inputs
}
