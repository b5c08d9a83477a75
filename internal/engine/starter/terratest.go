package starter

import (
	_ "embed"
	"strconv"
	"strings"
)

// The folder's name keeps Go from building it here. go.mod has another name, as Go embeds nothing from another module.
var (
	//go:embed _terratest/examples_test.go
	terratestCode string
	//go:embed _terratest/go.mod.txt
	terratestGoMod string
	//go:embed _terratest/go.sum
	terratestGoSum string
)

// Terratest returns the files of a Go module that tests a library's examples.
// library is the path from that module's folder to the library, with forward slashes.
func Terratest(library string) map[string]string {
	return map[string]string{
		"examples_test.go": strings.Replace(terratestCode, `"../modules"`, strconv.Quote(library), 1),
		"go.mod":           terratestGoMod,
		"go.sum":           terratestGoSum,
	}
}
