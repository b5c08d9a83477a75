package bench

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"tfmodgen/test/rig"
)

// calledLibrary generates blueprints with optional members, and a call of each that sets every member.
func calledLibrary(b *testing.B, blueprints, members int) string {
	code, arguments := "resource \"random_pet\" \"this\" {}\n", ""
	for i := range members {
		code += fmt.Sprintf("resource \"random_string\" \"m%d\" {\ncount = var.m%[1]d == null ? 0 : 1\n}\n", i)
		arguments += fmt.Sprintf("m%d = { length = 8 }\n", i)
	}
	const provider = "provider \"random\" {\nschema = %q\nversion = \"3.9.0\"\ninclude = []\n}\n"
	files := map[string]string{"tfmodgen.hcl": fmt.Sprintf(provider, rig.Path("schemas", "random-3.9.0.json.gz"))}
	for i := range blueprints {
		files["tfmodgen.hcl"] += fmt.Sprintf("blueprint \"b%d\" {}\n", i)
		files[fmt.Sprintf("blueprints/b%d/main.tf", i)] = code
		files["live/main.tf"] += fmt.Sprintf("module \"b%d\" {\nsource = \"../modules/b%[1]d\"\n%s}\n", i, arguments)
	}
	dir := b.TempDir()
	rig.Write(b, dir, files)
	rig.Tfmodgen(b, dir, "gen").OK(b)
	return dir
}

func BenchmarkLintGrowth(b *testing.B) {
	lint := func(b *testing.B, dir string) time.Duration {
		return measure(b, func() *exec.Cmd { return rig.Command(dir, nil, rig.Build(b, "./cmd/tfmodgen"), "lint") })
	}
	compare := func(name string, small, large string) {
		var once time.Duration
		b.Run("40 "+name, func(b *testing.B) { once = lint(b, small) })
		b.Run("400 "+name, func(b *testing.B) { b.ReportMetric(lint(b, large).Seconds()/once.Seconds(), "times") })
	}
	compare("blueprints", calledLibrary(b, 40, 3), calledLibrary(b, 400, 3))
	compare("members", calledLibrary(b, 1, 40), calledLibrary(b, 1, 400))
}
