package refs

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
)

var backendBlocks = &hcl.BodySchema{
	Blocks: []hcl.BlockHeaderSchema{{Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"}},
}

// backendOf gives the backend or cloud block, or nil.
func backendOf(dir *load.Dir) (backend *hcl.Block) {
	for _, settings := range dir.BlocksOf("terraform") {
		if content, _, _ := settings.Body.PartialContent(backendBlocks); len(content.Blocks) > 0 {
			backend = content.Blocks[0]
		}
	}
	return backend
}

func mayHaveState(dir *load.Dir) bool {
	return backendOf(dir) != nil || slices.Contains(dir.Names, "terraform.tfstate") ||
		fspath.IsDir(filepath.Join(dir.Path, "terraform.tfstate.d"))
}

// stateLocators are the arguments by which the backends tell one state from another.
var stateLocators = []string{
	"address", "bucket", "conn_str", "container_name", "key", "path", "prefix", "schema_name", "secret_suffix",
	"storage_account_name", "workspace_key_prefix",
}

// locatorChosenAtInit names an argument of the backend that came from -backend-config or a variable, or gives "".
// With another value the same directory has another state, which nothing lists.
func locatorChosenAtInit(dir *load.Dir) string {
	var initialised struct {
		Backend struct {
			Config map[string]jsontext.Value `json:"config"`
		} `json:"backend"`
	}
	text, _ := os.ReadFile(filepath.Join(locate.DataDir(dir.Path), "terraform.tfstate"))
	backend := backendOf(dir)
	if backend == nil || json.Unmarshal(text, &initialised) != nil {
		return ""
	}
	written := load.Attributes(backend.Body)
	for _, name := range stateLocators {
		if initialised.Backend.Config[name].Kind() == '"' &&
			(written[name] == nil || len(written[name].Expr.Variables()) > 0) {
			return name
		}
	}
	return ""
}

// MayBeCalledUnseen reports whether the module looks like a child, or like one that Terragrunt runs, rather than a
// root that was never applied. It may then have states that cannot be found from here.
func (m *Module) MayBeCalledUnseen() bool {
	looksLikeChild := len(m.Variables) > 0 && len(m.BlocksOf("provider", "name")) == 0
	return m.IsRoot() && !m.MayHaveState && (len(m.Callers) > 0 || looksLikeChild)
}
