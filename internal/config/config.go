package config

import (
	"fmt"
	"os"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/tfexpr"
)

// FileName is the configuration that is read when none is named.
const FileName = "tfmodgen.hcl"

// Config is one tfmodgen.hcl. Paths in it are already joined to the file's folder.
type Config struct {
	Path          string
	Dir           string                // where its paths start from
	Out           string                // "" if not set
	MinTerraform  *version.Version      // nil if not set
	LibrarySource *locate.LibrarySource // nil if not set
	Tests         *bool                 // nil if not set
	Providers     []*Provider
	Modules       []*Module
	Blueprints    []*Blueprint
}

// Load reads the file at path. Its errors are hcl.Diagnostics, unless the file cannot be read.
func Load(path string) (*Config, error) { return loadFile(path, false) }

// LoadBeforeAdding is Load for a file that is about to get a blueprint block, so its providers may include no type.
func LoadBeforeAdding(path string) (*Config, error) { return loadFile(path, true) }

func loadFile(path string, getsBlueprint bool) (*Config, error) {
	src, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return parse(src, path, getsBlueprint)
}

// Parse reads a configuration that was loaded from path.
func Parse(src []byte, path string) (*Config, error) { return parse(src, path, false) }

func parse(src []byte, path string, getsBlueprint bool) (*Config, error) {
	file, diags := tfexpr.ParseConfig(src, path)
	if diags.HasErrors() {
		return nil, diags
	}
	d := &decoder{src: src, dir: baseDir(path)}
	content := d.content(file.Body, []string{"out", "min_terraform", "tests", "library_source"},
		hcl.BlockHeaderSchema{Type: "provider", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "module", LabelNames: []string{"type glob"}},
		hcl.BlockHeaderSchema{Type: "blueprint", LabelNames: []string{"name"}})
	d.hasBlueprints = getsBlueprint || len(content.Blocks.OfType("blueprint")) > 0
	config := &Config{
		Path:         path,
		Dir:          d.dir,
		Out:          d.path(content.Attributes["out"]),
		MinTerraform: d.minTerraform(content.Attributes["min_terraform"]),
		Tests:        optional[bool](d, content.Attributes["tests"]),
	}
	if out := content.Attributes["out"]; out != nil && config.Out != "" {
		parsed(d, out.Expr, "Invalid out", ParseFolder)
	}
	if address := content.Attributes["library_source"]; address != nil {
		config.LibrarySource = parsed(d, address.Expr, "Invalid library_source", locate.ParseLibrarySource)
	}
	for _, block := range content.Blocks.OfType("provider") {
		config.Providers = append(config.Providers, d.provider(block, config.Providers))
	}
	for _, block := range content.Blocks.OfType("module") {
		config.Modules = append(config.Modules, d.module(block))
	}
	for _, block := range content.Blocks.OfType("blueprint") {
		config.Blueprints = append(config.Blueprints, d.blueprint(block, config))
	}
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	return config, nil
}

var oldestTerraform = version.Must(version.NewVersion("1.3"))

func (d *decoder) minTerraform(attribute *hcl.Attribute) *version.Version {
	if attribute == nil {
		return nil
	}
	// As a number, 1.10 would be read as 1.1.
	if _, isNumber := attribute.Expr.(*hclsyntax.LiteralValueExpr); isNumber {
		d.fail(attribute.Expr.Range(), "Invalid min_terraform", `Put the version in quotes, such as "1.5".`)
		return nil
	}
	oldest, err := version.NewVersion(d.text(attribute))
	if err != nil || oldest.LessThan(oldestTerraform) {
		d.fail(attribute.Expr.Range(), "Invalid min_terraform",
			`Give a version from "1.3" up: the modules use optional attributes, which 1.3 brought.`)
		return nil
	}
	return oldest
}
