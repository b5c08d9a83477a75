package tfcli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"tfmodgen/internal/terraform/tfexpr"
)

// Downloads holds modules in a scratch folder. The caller must Close it.
type Downloads struct {
	// Dirs holds the folder of each source that was installed, and Failures the error of each that was not.
	Dirs, Failures map[string]string
	scratch        string
}

// Close removes the modules.
func (d *Downloads) Close() { _ = os.RemoveAll(d.scratch) }

// Download has the program fetch remote modules, with the user's credentials.
func (c CLI) Download(ctx context.Context, sources []string) (_ *Downloads, err error) {
	d := &Downloads{Dirs: map[string]string{}, Failures: map[string]string{}}
	if len(sources) == 0 {
		return d, nil
	}
	if d.scratch, _, err = c.newScratch(ctx, userEnv(), ""); err != nil {
		return nil, err
	}
	if err := d.get(ctx, c, sources); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// installedLine is how `get` tells of a module. It records none if a call lacks a required argument, as these do.
var installedLine = regexp.MustCompile(`(?m)^- m(\d+) in (.+?)\r?$`)

func (d *Downloads) get(ctx context.Context, c CLI, sources []string) error {
	var config strings.Builder
	for i, source := range sources {
		fmt.Fprintf(&config, "module \"m%d\" { source = %s }\n", i+1, tfexpr.Quote(source))
	}
	if err := writeFiles(d.scratch, map[string][]byte{ConfigFile: []byte(config.String())}); err != nil {
		return err
	}
	env := userEnv()
	delete(env, "TF_DATA_DIR")
	printed, err := c.run(ctx, d.scratch, env, "get", "-no-color")
	diags, err := answerOf(err, nil, d.scratch)
	if err != nil {
		return err
	}
	dirs := map[string]string{}
	for _, match := range installedLine.FindAllStringSubmatch(string(printed), -1) {
		dirs[match[1]] = filepath.Join(d.scratch, match[2])
	}
	failures := map[int]string{0: "the program did not install it"} // by line; 0 is for an error with no place
	for _, diag := range diags {
		failures[diag.Line] = strings.Join(strings.Fields(diag.Message()), " ")
	}
	for i, source := range sources {
		if dir := dirs[strconv.Itoa(i+1)]; dir != "" {
			d.Dirs[source] = dir
		} else {
			d.Failures[source] = cmp.Or(failures[i+1], failures[0])
		}
	}
	return nil
}
