//go:build sweep

package catalog_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/blueprints"
	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
	"tfmodgen/test/tfcode"
)

const plannedCalls = 50

// comparison sets one blueprint beside another library's module.
type comparison struct {
	blueprint string
	// siblings are further blueprints for what the other module makes too. They count for lines and arguments.
	siblings []string
	// module is the other library's, below TFMODGEN_LIBRARIES.
	module       string
	ours, theirs calls
}

// calls holds the arguments of module blocks. NAME stands for a name that differs in each call.
type calls struct {
	// bare sets only what it must.
	bare string
	// everyday makes the same things on both sides. beside is any code that it needs next to the module block.
	everyday, beside string
}

// cloud says how plans reach a provider.
type cloud struct {
	provider string
	env      map[string]string
	// settings is a provider block for a mock on loopback. With none, plans go through `terraform test` with mocks.
	settings string
	// mocks holds the mock_provider blocks for that. By default there is one, for the provider.
	mocks string
	// lone is one resource, whose plan shows how much of each figure is the provider's start. It may be "".
	lone string
}

// measures is one side of a row.
type measures struct {
	lines, callLines, findings, seriousFindings int
	arguments                                   map[string]bool
	plan                                        time.Duration
}

// otherLibraries returns the folder of the modules to compare with, and a provider mirror for what else they need.
func otherLibraries(t *testing.T) (dir string, mirrors []string) {
	dir = os.Getenv("TFMODGEN_LIBRARIES")
	require.DirExists(t, dir, "set TFMODGEN_LIBRARIES to a folder of the modules that docs/evidence/catalog.md names")
	if _, err := os.Stat(filepath.Join(dir, "plugins")); err == nil {
		mirrors = append(mirrors, filepath.Join(dir, "plugins"))
	}
	return dir, mirrors
}

// compare logs the rows of the table in docs/evidence/catalog.md. Each plan is a subtest, so -run can leave some out.
func compare(t *testing.T, c cloud, rows []comparison) {
	others, _ := otherLibraries(t)
	var names []string
	for _, row := range rows {
		names = slices.Concat(names, []string{row.blueprint}, row.siblings)
	}
	library, schema := newLibrary(t, c.provider, names...)
	types, scanned := tfcode.ReadTypes(t, schema), t.TempDir()
	for _, row := range rows {
		module, theirs := filepath.Join(library, "modules", row.blueprint), filepath.Join(others, row.module)
		writeRoot(t, filepath.Join(scanned, "ours", row.blueprint), module, call(row.ours.bare, "bare"))
		writeRoot(t, filepath.Join(scanned, "theirs", row.blueprint), theirs, call(row.theirs.bare, "bare"))
		basic := filepath.Join(scanned, "basic", row.blueprint)
		copyModule(t, module, basic)
		require.NoError(t, os.CopyFS(filepath.Join(basic, "examples", "basic"), os.DirFS(filepath.Join(module, "examples", "basic"))))
	}
	findings := rig.Trivy(t, scanned)

	var table []string
	var ourTotal, theirTotal measures
	for _, row := range rows {
		module, theirModule := filepath.Join(library, "modules", row.blueprint), filepath.Join(others, row.module)
		ours, theirs := measureOurs(t, library, row, types), measureTheirs(t, theirModule, types)
		ours.callLines, theirs.callLines = row.ours.lines(), row.theirs.lines()
		ours.findings, ours.seriousFindings = countFindings(t, findings, "ours/"+row.blueprint)
		theirs.findings, theirs.seriousFindings = countFindings(t, findings, "theirs/"+row.blueprint)
		_, serious := countFindings(t, findings, "basic/"+row.blueprint)
		assert.Zero(t, serious, "high or critical findings in the basic example of %s", row.blueprint)
		onlyTheirs := slices.DeleteFunc(slices.Sorted(maps.Keys(theirs.arguments)), func(a string) bool { return ours.arguments[a] })
		t.Logf("%s lacks %v", row.blueprint, onlyTheirs)
		t.Run(row.blueprint, func(t *testing.T) {
			ours.plan, theirs.plan = c.timePlan(t, module, row.ours), c.timePlan(t, theirModule, row.theirs)
		})
		table = append(table, tableRow("`"+row.blueprint+"`", ours, theirs))
		ourTotal.add(row.blueprint, ours)
		theirTotal.add(row.blueprint, theirs)
	}
	t.Run("start", func(t *testing.T) {
		if c.lone != "" {
			t.Logf("one resource alone takes %.1f s", c.plan(t, t.TempDir(), c.lone).Seconds())
		}
	})
	t.Log("\n" + strings.Join(append(table, tableRow("All "+c.provider, ourTotal, theirTotal)), "\n"))
}

func (m *measures) add(name string, row measures) {
	m.lines += row.lines
	m.callLines += row.callLines
	m.findings += row.findings
	m.seriousFindings += row.seriousFindings
	m.plan += row.plan
	if m.arguments == nil {
		m.arguments = map[string]bool{}
	}
	for argument := range row.arguments {
		m.arguments[name+" "+argument] = true
	}
}

func tableRow(name string, ours, theirs measures) string {
	return fmt.Sprintf("| %s | %d / %d | %d / %d | %d / %d | %d (%d) / %d (%d) | %.1f / %.1f | %.2f |", name,
		ours.lines, theirs.lines, len(ours.arguments), len(theirs.arguments), ours.callLines, theirs.callLines,
		ours.findings, ours.seriousFindings, theirs.findings, theirs.seriousFindings,
		ours.plan.Seconds(), theirs.plan.Seconds(), ours.plan.Seconds()/theirs.plan.Seconds())
}

func (c calls) lines() int { return strings.Count(strings.TrimSpace(c.everyday+c.beside), "\n") + 1 }

// measureOurs counts the lines that a person wrote, and the arguments of the module that is generated from them.
func measureOurs(t *testing.T, library string, row comparison, types []dump.Type) measures {
	m := measures{arguments: map[string]bool{}}
	for _, name := range append([]string{row.blueprint}, row.siblings...) {
		written, module := filepath.Join(library, "blueprints", name), filepath.Join(library, "modules", name)
		settings, err := os.ReadFile(filepath.Join(written, "blueprint.hcl"))
		require.NoError(t, err)
		m.lines += tfcode.Read(t, written).Lines + strings.Count(string(settings), "\n")
		for _, dir := range withLocalCalls(t, module) {
			m.addArguments(tfcode.Read(t, dir), types)
		}
		for _, variable := range tfcode.Read(t, module).OfType("variable") {
			typ, _, diags := typeexpr.TypeConstraintWithDefaults(variable.Body.Attributes["type"].Expr)
			require.Empty(t, diags)
			assert.False(t, typ.HasDynamicTypes(), "%s.%s has the type any", name, variable.Labels[0])
		}
	}
	return m
}

func measureTheirs(t *testing.T, module string, types []dump.Type) measures {
	m := measures{arguments: map[string]bool{}}
	for _, dir := range withLocalCalls(t, module) {
		code := tfcode.Read(t, dir)
		m.lines += code.Lines
		m.addArguments(code, types)
	}
	return m
}

// addArguments counts an argument once for each type, however many resources of that type there are.
func (m *measures) addArguments(code tfcode.Code, types []dump.Type) {
	for _, argument := range code.AllArguments(types) {
		if argument.Varies {
			m.arguments[argument.Type+"."+argument.Path] = true
		}
	}
}

// withLocalCalls lists a module's folder and those of the modules that it calls. None may need a download.
func withLocalCalls(t *testing.T, module string) []string {
	dirs := []string{module}
	for i := 0; i < len(dirs); i++ {
		for _, block := range tfcode.Read(t, dirs[i]).OfType("module") {
			source, diags := block.Body.Attributes["source"].Expr.Value(nil)
			require.Empty(t, diags)
			require.Regexp(t, `^\.\.?/`, source.AsString(), "make this call in %s local", dirs[i])
			if dir := filepath.Join(dirs[i], source.AsString()); !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// copyModule leaves out examples and tests, which may call modules on the network.
func copyModule(t *testing.T, from, to string) {
	for _, dir := range withLocalCalls(t, from) {
		relative, err := filepath.Rel(from, dir)
		require.NoError(t, err)
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		for _, entry := range slices.DeleteFunc(entries, fs.DirEntry.IsDir) {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			require.NoError(t, err)
			rig.Write(t, to, map[string]string{filepath.Join(relative, entry.Name()): string(text)})
		}
	}
}

func writeRoot(t *testing.T, dir, module, code string) {
	copyModule(t, module, filepath.Join(dir, "modules", "called"))
	rig.Write(t, dir, map[string]string{"main.tf": code})
}

func call(arguments, name string) string {
	return strings.ReplaceAll("module \"NAME\" {\nsource = \"./modules/called\"\n"+arguments+"\n}\n", "NAME", name)
}

func countFindings(t *testing.T, findings []rig.Misconfiguration, folder string) (all, serious int) {
	for _, finding := range findings {
		if !strings.HasPrefix(finding.File, folder+"/") {
			continue
		}
		t.Logf("%s: %s %s", folder, finding.Severity, finding.Check)
		all++
		if finding.Severity == "HIGH" || finding.Severity == "CRITICAL" {
			serious++
		}
	}
	return all, serious
}

var plannedResources = regexp.MustCompile(`Plan: ([1-9]\d*) to add`)

func (c cloud) timePlan(t *testing.T, module string, calls calls) time.Duration {
	dir, code := t.TempDir(), ""
	for i := range plannedCalls {
		name := fmt.Sprint("call", i)
		code += call(calls.everyday, name) + strings.ReplaceAll(calls.beside, "NAME", name) + "\n"
	}
	writeRoot(t, dir, module, "")
	return c.plan(t, dir, code)
}

// plan gives the processor time of Terraform and its providers.
func (c cloud) plan(t *testing.T, dir, code string) time.Duration {
	rig.Write(t, dir, map[string]string{"main.tf": fmt.Sprintf("terraform {\nrequired_providers {\n%s = { source = %q }\n}\n}\n%s\n%s",
		c.provider, blueprints.Providers[c.provider].Source, c.settings, code)})
	args := []string{"plan", "-no-color"}
	if c.settings == "" {
		args = []string{"test", "-no-color", "-verbose"}
		mocks := cmp.Or(c.mocks, fmt.Sprintf("mock_provider %q {}", c.provider))
		rig.Write(t, dir, map[string]string{"plan.tftest.hcl": mocks + "\nrun \"plan\" {\ncommand = plan\n}\n"})
	}
	rig.Run(t, rig.Command(dir, c.env, rig.Tool(t, rig.Terraform), "init")).OK(t)
	plan := rig.Command(dir, c.env, rig.Tool(t, rig.Terraform), args...)
	planned := plannedResources.FindStringSubmatch(rig.Run(t, plan).OK(t).Stdout)
	require.NotNil(t, planned)
	spent := plan.ProcessState.UserTime() + plan.ProcessState.SystemTime()
	t.Logf("%s resources in %.1f s", planned[1], spent.Seconds())
	return spent
}
