package walk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// build makes the module of a type of testdata/acme.json, or, given code, of the blueprint "b".
// The code is main.tf, and may go on with further files as a txtar archive does.
func build(t *testing.T, settings, typ, code string) (*model.Module, error) {
	t.Helper()
	schemas, err := schema.ReadFile("testdata/acme.json")
	require.NoError(t, err)
	provider := &model.Provider{Schema: schemas[0], Address: schemas[0].Address, Folder: "acme", Version: "1.0.0", SingleBlocks: config.ObjectStyle}
	dir := t.TempDir()
	if code != "" && !strings.Contains(settings, `blueprint "b"`) {
		settings += "\nblueprint \"b\" {}"
	}
	parsed, err := config.Parse([]byte(settings+"\n"), filepath.Join(dir, config.FileName))
	require.NoError(t, err)
	request := Request{Providers: []*model.Provider{provider}, Rules: parsed.Modules}
	var targets []model.Target
	var folders []*blueprint.Folder
	if code == "" {
		targets = append(targets, model.Target{Provider: provider, Kind: schema.Resource, Type: typ})
	} else {
		source := parsed.Blueprints[0].Source
		for _, f := range txtar.Parse([]byte("-- main.tf --\n" + code)).Files {
			path := filepath.Join(source, f.Name)
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
			require.NoError(t, os.WriteFile(path, f.Data, 0o644))
		}
		folder, err := blueprint.Read(parsed.Blueprints[0], filepath.Join(dir, "modules"))
		if err != nil {
			return nil, err
		}
		folders = append(folders, folder)
		// diff goes on where gen stops, and must refuse the same blueprints.
		_, refusals := FitBlueprint(folder, request.Providers, request.Rules)
		_, err = BuildBlueprint(folder, request.Providers, request.Rules)
		require.Equal(t, err != nil, refusals.HasErrors(), "%v; %v", err, refusals)
	}
	library, err := request.BuildTargets(t.Context(), targets, folders...)
	if err != nil {
		return nil, err
	}
	return library.Modules[0], nil
}

// inputsOf spells a module's variables by name: `!` is required, `{…}` an object, `[…]` a list, `<…>` a map and `=` a default other than null.
func inputsOf(module *model.Module) string {
	var inputs []string
	for _, variable := range module.Variables {
		typ := model.Type{Field: variable.Field, Optional: !variable.Required(), Default: variable.Default}
		if variable.Declaration == nil {
			typ.Keys = variable.Type.Keys
		}
		text := spell(variable.Name, typ)
		if variable.Sensitive {
			text += "(sensitive)"
		}
		if variable.Ephemeral {
			text += "(ephemeral)"
		}
		inputs = append(inputs, text)
	}
	slices.Sort(inputs)
	return strings.Join(inputs, " ")
}

func spell(name string, typ model.Type) string {
	var keys []string
	for _, key := range typ.Keys {
		keys = append(keys, spell(key.Field.Name, key))
	}
	if brackets := map[model.Shape]string{model.Object: "{}", model.List: "[]", model.Map: "<>"}[typ.Field.Shape]; brackets != "" {
		slices.Sort(keys)
		name += brackets[:1] + strings.Join(keys, " ") + brackets[1:]
	}
	switch {
	case !typ.Optional:
		return name + "!"
	case !typ.Default.IsNull():
		return name + "="
	}
	return name
}

func outputsOf(module *model.Module) string {
	var names []string
	for _, output := range module.Outputs {
		names = append(names, output.Name)
	}
	return strings.Join(names, " ")
}

// assertError checks the first error, written as "FILE:LINE: SUMMARY: DETAIL".
func assertError(t *testing.T, err error, start, hint string) {
	t.Helper()
	diags, hasPlace := errors.AsType[hcl.Diagnostics](err)
	require.True(t, hasPlace, "want an error with a place, got %v", err)
	first := diags[0]
	assert.Equal(t, start, fmt.Sprintf("%s:%d: %s", filepath.Base(first.Subject.Filename), first.Subject.Start.Line, first.Summary), first.Detail)
	assert.Contains(t, first.Detail, hint)
}
