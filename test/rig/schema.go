package rig

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

// SchemaPrinter installs a provider of the mirror, and makes commands that print its schema. That does not configure it.
func SchemaPrinter(t testing.TB, name, version string) func() *exec.Cmd {
	t.Helper()
	dir, env, terraform := t.TempDir(), Env(t), Tool(t, Terraform)
	Write(t, dir, map[string]string{"main.tf": fmt.Sprintf(
		"terraform {\n  required_providers {\n    %s = { source = \"hashicorp/%[1]s\", version = %q }\n  }\n}\n", name, version)})
	Run(t, Command(dir, env, terraform, "init")).OK(t)
	return func() *exec.Cmd { return Command(dir, env, terraform, "providers", "schema", "-json") }
}

// Dump saves the schema of a provider of the mirror, and returns the file.
func Dump(t testing.TB, name, version string) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, map[string]string{name + ".json": Run(t, SchemaPrinter(t, name, version)()).OK(t).Stdout})
	return filepath.Join(dir, name+".json")
}
