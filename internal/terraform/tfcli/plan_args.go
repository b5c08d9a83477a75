package tfcli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

var planArgsEnv = []string{"TF_CLI_ARGS", "TF_CLI_ARGS_plan"}

// planFlag is a flag that the environment adds to every plan.
type planFlag struct{ origin, name, value string }

func planFlags() (flags []planFlag) {
	for _, origin := range planArgsEnv {
		words, _ := shellwords.Parse(os.Getenv(origin)) // The plan reports a quote that is not closed.
		for i := 0; i < len(words); i++ {
			if !strings.HasPrefix(words[i], "-") {
				continue
			}
			name, value, hasValue := strings.Cut(strings.TrimLeft(words[i], "-"), "=")
			if !hasValue && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
				i++
				value = words[i]
			}
			flags = append(flags, planFlag{origin, name, value})
		}
	}
	return flags
}

// CheckPlanArgs refuses the arguments in the environment with which a plan does not show what the configuration does.
func CheckPlanArgs() error {
	partial := []string{"destroy", "refresh-only", "target", "target-file", "exclude", "exclude-file", "invoke"}
	for _, flag := range planFlags() {
		if flag.value != "false" && slices.Contains(partial, flag.name) {
			return fmt.Errorf("%s has -%s, with which a plan proves nothing of the whole configuration; take it out",
				flag.origin, flag.name)
		}
	}
	return nil
}

// runWithVariables gives a command the variables of the user's plans, as a module's source, the backend or the state's
// encryption may need them. If that fails it runs the command without: older versions take no variables, and a
// caller's directory need not have them.
func (c CLI) runWithVariables(
	ctx context.Context, dir string, env environment, command []string, args ...string,
) ([]byte, error) {
	var variables []string
	for _, flag := range planFlags() {
		if flag.name == "var" || flag.name == "var-file" {
			variables = append(variables, "-"+flag.name+"="+flag.value)
		}
	}
	text, err := c.run(ctx, dir, env, slices.Concat(command, variables, args)...)
	if err == nil || len(variables) == 0 {
		return text, err
	}
	plainText, plainErr := c.run(ctx, dir, env, slices.Concat(command, args)...)
	takesNone := strings.Contains(strings.Join(strings.Fields(err.Error()), " "), "flag provided but not defined")
	if plainErr == nil || takesNone {
		return plainText, plainErr
	}
	return text, err
}
