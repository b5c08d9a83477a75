// Package releases edits random blueprints that have applied callers. It holds gen, diff and upgrade to what
// Terraform then plans.
package releases

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestRandomEdits(t *testing.T) { runBatches(t, 1, 16) }

// tally counts cases, those at which gen stopped, and then calls.
type tally struct {
	cases, stopped                int
	calls, broken, missed, alarms int
	lossless, mended, upgraded    int
}

func runBatches(t *testing.T, batches, cases int) {
	first, err := strconv.ParseUint(cmp.Or(os.Getenv("TFMODGEN_SEED"), "1"), 10, 32)
	require.NoError(t, err, "TFMODGEN_SEED must be a whole number")
	const provider = "provider %q {\n  schema = %q\n  include = []\n}\n"
	providers := fmt.Sprintf(provider, "random", rig.Path("schemas", "random-3.9.0.json.gz")) +
		fmt.Sprintf(provider, "tls", rig.Dump(t, "tls", "4.3.0"))
	var total tally
	for seed := first; seed < first+uint64(batches); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			tool := []string{rig.OpenTofu, rig.Terraform}[seed%2]
			b := &batch{t: t, tally: &total, providers: providers, dir: rig.NewWorkdir(t, tool, rig.Env(t))}
			b.run(&maker{Rand: rand.New(rand.NewPCG(seed, 22))}, cases)
		})
	}
	t.Logf("%+v", total)
	assert.Positive(t, total.broken)
	assert.GreaterOrEqual(t, 10*total.mended, 9*total.lossless, "too few calls are mended")
}

// trial is one blueprint and what was done to it.
type trial struct {
	*blueprint
	edits      []string
	isLossless bool
}

// batch is one library and one root, which share Terraform's runs among many trials.
type batch struct {
	t         *testing.T
	tally     *tally
	providers string
	dir       *rig.Workdir
	trials    []*trial
	// calls holds the text of each call's file, and trialOf its trial, by its name.
	calls   map[string]string
	trialOf map[string]*trial
}

func (b *batch) writeLibrary(rules string) {
	files, config := map[string]string{}, b.providers+rules
	for _, trial := range b.trials {
		config += trial.files(files)
	}
	files["tfmodgen.hcl"] = config
	b.dir.WriteAll(files)
}

func (b *batch) run(r *maker, cases int) {
	b.calls, b.trialOf = map[string]string{}, map[string]*trial{}
	for i := range cases {
		one := &trial{blueprint: r.blueprint(fmt.Sprint("b", i), true), isLossless: true}
		if m := pick(r, one.members); m.called == nil && m.of.name != "random_string" {
			lift(r, one.blueprint, m, pick(r, m.settings))
		}
		b.trials = append(b.trials, one)
		for _, name := range []string{one.name + "x", one.name + "y"} {
			b.calls[name], b.trialOf[name] = r.call(name, one.blueprint), one
		}
	}
	b.writeLibrary("module \"random_string\" {\n  defaults = { upper = false }\n}\n")
	b.dir.Tfmodgen("gen").OK(b.t)
	b.restoreCalls()
	b.dir.In("live").Apply()
	b.dir.Commit("v1")

	for _, one := range b.trials {
		mayLose := r.chance(50)
		// One edit that diff sees would hide another that it misses, so most trials have one.
		for range pick(r, []int{1, 1, 1, 2, 3}) {
			made := r.editOnce(one.blueprint, mayLose)
			one.edits, one.isLossless = append(one.edits, made.name), one.isLossless && made.isLossless
		}
	}
	b.writeLibrary(pick(r, []string{"", "module \"random_string\" {\n  defaults = { upper = true }\n}\n"}))
	b.checkGen()
	b.checkDiff()
	b.checkUpgrade()
}

func (b *batch) restoreCalls() {
	for name, text := range b.calls {
		b.dir.Write("live/"+name+".tf", text)
	}
}

func (b *batch) describe(name string) string {
	one := b.trialOf[name]
	changes := b.dir.Exec("git", "diff", "v1", "--", "blueprints/"+one.name, "blueprints/"+one.name+"_part")
	return fmt.Sprintf("%s, after %q:\n%s\n%s", name, one.edits, b.calls[name], changes.Stdout)
}

func (b *batch) checkGen() {
	refusal := b.dir.Tfmodgen("gen").Stderr
	for _, one := range b.trials {
		isStopped := strings.Contains(refusal, "callers of "+one.name+" would destroy")
		if b.tally.cases++; isStopped {
			b.tally.stopped++
		}
		switch strings.Join(one.edits, ";") {
		case "rename a member", "remove a member", "repeat a member", "repeat an optional member", "stop repeating a member":
			assert.True(b.t, isStopped, "gen did not stop for %s", b.describe(one.name+"x"))
		case "rename a member, with a moved block", "add an optional member", "change a default", "move an input":
			assert.False(b.t, isStopped, "gen stopped for %s", b.describe(one.name+"x"))
		}
	}
	b.dir.Tfmodgen("gen", "--allow-destroy").OK(b.t)
}

// checkDiff is stricter than the promise: diff must name each call that breaks, even where gen has stopped.
func (b *batch) checkDiff() {
	var report struct {
		Changes []struct {
			Path, Message string
			Callers       []struct{ Call string }
		}
	}
	result := b.dir.Tfmodgen("diff", "--since", "v1", "--callers", "live", "--json")
	require.NoError(b.t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	namedFor := map[string]string{}
	for _, change := range report.Changes {
		for _, caller := range change.Callers {
			namedFor[strings.TrimPrefix(caller.Call, "module.")] = change.Path + ": " + change.Message
		}
	}
	broken := b.plan(b.calls)
	for name := range b.calls {
		b.tally.calls++
		switch {
		case broken[name] != "" && namedFor[name] == "":
			b.tally.missed++
			b.t.Errorf("diff missed %s\n%s", b.describe(name), broken[name])
			fallthrough
		case broken[name] != "":
			b.tally.broken++
		case namedFor[name] != "":
			b.tally.alarms++
			b.t.Logf("%s plans as before, and is named for %s", name, namedFor[name])
		}
	}
}

// checkUpgrade does without the command's own proof, which would put a wrong rewrite back and so hide it.
func (b *batch) checkUpgrade() {
	var report struct {
		Left []struct{ Call, Message string }
	}
	b.restoreCalls()
	result := b.dir.Tfmodgen("upgrade", "--dir", "live", "--since", "v1", "--write", "--prove=false", "--json")
	require.NoError(b.t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	left := map[string]string{}
	for _, call := range report.Left {
		left[strings.TrimPrefix(call.Call, "module.")] = call.Message
	}
	texts := map[string]string{}
	for name, one := range b.trialOf {
		if left[name] == "" {
			texts[name] = b.dir.Read("live/" + name + ".tf")
		}
		if one.isLossless {
			b.tally.lossless++
			if left[name] == "" {
				b.tally.mended++
			} else {
				b.t.Logf("%s is left, after %q: %s", name, one.edits, left[name])
			}
		}
	}
	b.tally.upgraded += len(texts)
	for name, problem := range b.plan(texts) {
		b.t.Errorf("the plan has more than moves for %s\n%s\n%s", b.describe(name), texts[name], problem)
	}
}
