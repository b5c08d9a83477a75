package needed

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// unremarkable files are left out without a word, since nobody expects them in a copy.
var unremarkable = []string{".DS_Store", ".gitignore", ".gitattributes", ".gitkeep", ".terraform.lock.hcl"}

var (
	testSuffixes = []string{
		".tftest.hcl", ".tftest.json", ".tofutest.hcl", ".tofutest.json", ".tfmock.hcl", ".tfmock.json",
	}
	licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([-_]\w+)?(\.(md|txt|rst))?$`)
	readmeName  = regexp.MustCompile(`(?i)^readme(\.(md|txt|rst))?$`)
	privateKey  = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY`)
)

func isTest(name string) bool {
	return slices.ContainsFunc(testSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func isToolFolder(name string) bool {
	return name == ".git" || name == ".terraform" || name == ".terragrunt-cache"
}

// isRunOutput recognises a state or a saved plan, whatever its name. No module needs one, even in a folder that it
// names.
func isRunOutput(path string) bool {
	name, start := filepath.Base(path), startOf(path)
	isPlan := len(start) > 36 && string(start[:4]) == "PK\x03\x04" && string(start[30:36]) == "tfplan"
	isState := bytes.Contains(start, []byte(`"terraform_version"`)) &&
		(bytes.Contains(start, []byte(`"lineage"`)) || bytes.Contains(start, []byte(`"format_version"`)))
	return isPlan || isState || strings.Contains(name, ".tfstate") || name == ".DS_Store"
}

// looksSecret recognises files that a run or a person may have put at a path that the code names,
// such as the key that a local_file wrote. The user must ask for those by name.
func looksSecret(path string) bool {
	name := filepath.Base(path)
	return name == ".env" || strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars") ||
		privateKey.Match(startOf(path))
}

func startOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil // whoever copies the file reports that
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 512))
	return start
}
