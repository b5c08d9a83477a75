package transparent_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/replay"
	"tfmodgen/test/replay/wire"
	"tfmodgen/test/rig"
)

// sink takes a sample's outputs as its arguments. A root output would show only whether it is sensitive as a whole,
// and cannot be ephemeral.
var sink = dump.Type{
	Provider: randconfig.UnknownType.Provider, Kind: dump.Resource, Name: "probe_sink",
	Block: &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{
		"label":             {AttributeType: cty.String, Required: true},
		"outputs":           {AttributeType: cty.DynamicPseudoType, Optional: true},
		"ephemeral_outputs": {AttributeType: cty.DynamicPseudoType, Optional: true, WriteOnly: true},
	}},
}

// rawOutputs is what a module's outputs must be, written in terms of the raw block.
func rawOutputs(s sample, tool string) string {
	outputs, allName := randconfig.Outputs(s.Type)
	var each, all strings.Builder
	hide := func(expression string, sensitive bool) string {
		// OpenTofu puts no mark of its own on an output that is also ephemeral; the provider's marks stay.
		if sensitive && (tool != rig.OpenTofu || s.Type.Kind != dump.Ephemeral) {
			return "sensitive(" + expression + ")"
		}
		return expression
	}
	for _, o := range outputs {
		// Terraform refuses TYPE.x.count and TYPE.x["2fa"] by their spelling; the tuple hides it.
		value := fmt.Sprintf("[%s][0][%q]", s.Type.Address(s.label), o.Member)
		fmt.Fprintf(&each, "%q = %s\n", o.Name, hide(value, o.Sensitive))
		fmt.Fprintf(&all, "%q = %s\n", o.Member, value)
	}
	anySensitive := slices.ContainsFunc(outputs, func(o randconfig.Output) bool { return o.Sensitive })
	return fmt.Sprintf("{\n%s%q = %s\n}", each.String(), allName, hide("{\n"+all.String()+"}", anySensitive))
}

// hcl writes a sample and its sink: raw if lib is nil.
func (s sample) hcl(lib *library, tool string) string {
	block, outputs := s.Raw(s.label), rawOutputs(s, tool)
	if lib != nil {
		block, outputs = s.Call(s.label, "./modules/"+s.Type.Dir(), lib.style), "module."+s.label
	}
	argument := "outputs = " + outputs
	if s.Type.Kind == dump.Ephemeral {
		// No plan shows these marks, so they are turned into values.
		argument = fmt.Sprintf("ephemeral_outputs = { for name, value in %s : name => { value = value, sensitive = issensitive(value) } }", outputs)
	}
	return fmt.Sprintf("%sresource %q %q {\nlabel = %[3]q\n%s\n}\n", block, sink.Name, s.label, argument)
}

func rootFile(typ dump.Type) string { return strings.ReplaceAll(typ.Dir(), "/", ".") + ".tf" }

func newRoot(t *testing.T, tool string, env map[string]string, lib *library) *rig.Workdir {
	t.Helper()
	// Terraform spends about half of its time in the garbage collector by default.
	env["GOGC"], env["GOMEMLIMIT"] = "400", "6GiB"
	r := rig.NewWorkdir(t, tool, env)
	if lib != nil {
		require.NoError(t, os.Symlink(lib.dir, filepath.Join(r.Dir, "modules")))
	}
	return r
}

// runAll runs commands until one fails, and returns the last result.
func runAll(r *rig.Workdir, commands ...string) (result rig.Result) {
	r.T.Helper()
	for _, command := range commands {
		words := strings.Fields(command)
		result = r.Run(slices.Insert(words, 1, "-no-color")...)
		if result.Code != 0 {
			break
		}
	}
	return result
}

// observe runs all samples in one root module. An error stops the whole plan, so the types that the errors point at
// are taken out and returned as findings, and the rest runs again.
func (tr trial) observe(t *testing.T, lib *library) (observation, findings) {
	t.Helper()
	types := typesOf(tr.samples)
	served := append([]dump.Type{sink, randconfig.UnknownType}, types...)
	r := newRoot(t, tr.tool, replay.Env(t, replay.Install(t, dump.Of(served...))), lib)
	log := filepath.Join(r.Dir, "requests.jsonl")
	r.Env[wire.LogEnv] = log
	if !tr.apply {
		// With no apply to come, only computed values that are known can tell one output from another.
		r.Env[wire.EagerEnv] = randconfig.UnknownType.Name
	}
	files := map[string]string{"main.tf": replay.RequiredProviders(served...) + randconfig.Prelude}
	if tr.tool != rig.OldestTerraform {
		files["main.tf"] += randconfig.EphemeralPrelude
	}
	for _, s := range tr.samples {
		files[rootFile(s.Type)] += s.hcl(lib, tr.tool)
	}
	rig.Write(t, r.Dir, files)

	seen, refused := newObservation(), findings{}
	for {
		require.NoError(t, os.WriteFile(log, nil, 0o644))
		result := runAll(r, "init", "plan -json -out=plan")
		seen.diagnostics = readDiagnostics(t, result.Stdout)
		if result.Code == 0 {
			seen.readPlan(t, runAll(r, "show -json plan").OK(t).Stdout)
			break
		}
		result.Stderr += errorText(seen.diagnostics)
		blamed := blame(result.Stderr, types)
		crash := result.Stderr[max(0, strings.Index(result.Stderr, "panic:")):]
		require.NotEmpty(t, blamed, "%s failed on %s to %s:\n%s", tr.tool, types[0].Dir(), types[len(types)-1].Dir(), excerpt(crash))
		maps.Copy(refused, blamed)
		for _, typ := range types {
			if blamed[typ.Dir()] != nil {
				seen.refused[typ.Dir()] = true
				require.NoError(t, os.Remove(filepath.Join(r.Dir, rootFile(typ))))
			}
		}
	}
	if tr.apply {
		seen.readState(t, runAll(r, "apply plan", "show -json").OK(t).Stdout)
	}
	seen.readRequests(t, log, served)
	if tr.tool == rig.OldestTerraform {
		for _, s := range tr.samples {
			seen.forgetSchemaMarks(s)
		}
	}
	return seen, refused
}

// liesIn reports whether a message points into a type's file or module.
func liesIn(message string, typ dump.Type) bool {
	return strings.Contains(message, " "+rootFile(typ)) || strings.Contains(message, "/"+typ.Dir()+"/")
}

// blame sorts Terraform's errors by the type in whose file or module they lie.
func blame(stderr string, types []dump.Type) findings {
	blamed := findings{}
	for _, message := range strings.Split("\n"+stderr, "\nError: ")[1:] {
		for _, typ := range types {
			if liesIn(message, typ) {
				blamed[typ.Dir()] = append(blamed[typ.Dir()], excerpt("Error: "+message))
			}
		}
	}
	return blamed
}
