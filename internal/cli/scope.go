package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tfmodgen/internal/engine"
	"tfmodgen/internal/refactor"
)

// addScopeFlags adds --recursive and --state, and makes the --dir of sourceFlags repeatable.
func addScopeFlags(cmd *cobra.Command, scope *engine.Scope) {
	var repeatable pflag.FlagSet
	repeatable.StringArrayVar(&scope.Dirs, "dir", nil, "")
	flags := cmd.Flags()
	flags.Lookup("dir").Value = repeatable.Lookup("dir").Value
	flags.Lookup("dir").DefValue = "[]"
	flags.Lookup("dir").Usage = "the `directory` to rewrite (repeatable, " +
		"for roots that share child modules or linked files; default the current one)"
	flags.BoolVar(&scope.Recursive, "recursive", false, "rewrite the local child modules too")
	addStateFlag(cmd, scope)
}

func addStateFlag(cmd *cobra.Command, scope *engine.Scope) {
	cmd.Flags().StringArrayVar(&scope.States, "state", nil,
		"also take instance keys from this `file`, a state or its show -json (repeatable)")
}

// firstDir gives the first --dir, or "". With any, the schemas are those of the directories.
func firstDir(scope engine.Scope) string {
	if len(scope.Dirs) == 0 {
		return ""
	}
	return scope.Dirs[0]
}

func addRewritingFlags(cmd *cobra.Command, options *refactor.Options) {
	flags := cmd.Flags()
	flags.BoolVar(&options.Write, "write", false, "replace the files, all or none")
	flags.BoolVar(&options.Prove, "prove", true,
		"with --write: plan before and after, and put back what makes a difference; --prove=false only validates")
	flags.StringVar(&options.MovedFile, "moved-file", "",
		"append the moved blocks to this `file` of each directory (default below each block)")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if flags.Changed("prove") && options.Prove && !options.Write {
			return errors.New("--prove plans the rewritten files, so it needs --write")
		}
		return nil
	}
}
