package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// remoteAddress is the start of a URL, of git::… or of git@host:…. A Windows drive has one letter.
var remoteAddress = regexp.MustCompile(`^(\w[\w+]+:(//|:)|[\w.-]+@[\w.-]+:)`)

// ParseFolder checks the name of a folder to write to.
func ParseFolder(text string) (string, error) {
	switch {
	case remoteAddress.MatchString(text):
		return "", fmt.Errorf("%q is an address, not a folder; write to a local folder and publish that, "+
			"and give callers' address as library_source", text)
	case strings.HasPrefix(text, "~/"):
		return "", fmt.Errorf("%q would make a folder named ~, since only a shell expands that; write the path in full", text)
	}
	return text, nil
}

// baseDir is the folder that a configuration's paths start from. A device or a pipe, such as /dev/null or <(…), has
// none of its own.
func baseDir(path string) string {
	dir := filepath.Dir(path)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() ||
		slices.Contains([]string{"/dev", "/dev/fd"}, dir) {
		return "."
	}
	return dir
}
