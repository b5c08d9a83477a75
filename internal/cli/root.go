package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"runtime/debug"

	"tfmodgen/internal/cli/report"

	"github.com/spf13/cobra"
)

const (
	exitError    = 1
	exitFindings = 2
)

// errFindings ends a command that ran well and has printed something that needs attention.
var errFindings = errors.New("findings")

// findings gives the error of a report, else errFindings if it held any.
func findings(found bool, err error) error {
	if err == nil && found {
		return errFindings
	}
	return err
}

// version is set by the linker in release builds.
var version string

// app carries the streams: results go to stdout, progress and messages to stderr.
type app struct {
	stdin io.Reader
	report.Printer
}

// Main runs one command line and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	// The first signal asks for a clean stop; a second one must be able to kill.
	context.AfterFunc(ctx, stop)

	a := &app{stdin: stdin, Printer: report.Printer{Stdout: stdout, Stderr: stderr}}
	err := execute(ctx, a.rootCommand(), args)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() != nil:
		a.Say("Interrupted.")
	default:
		a.Error(err)
	}
	return exitError
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tfmodgen",
		Short: "Write Terraform wrapper modules from provider schemas",
		Long: `tfmodgen writes a typed wrapper module for any resource, data source or
ephemeral resource of a Terraform or OpenTofu provider.

Exit codes: 0 fine, 1 error, 2 findings (drift, a failing example, a breaking
change, a lint hit).`,
		Example: `  tfmodgen list --provider hashicorp/kubernetes
  tfmodgen gen --provider hashicorp/kubernetes@3.1.0 'kubernetes_*_v1'
  tfmodgen verify`,
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(a.genCommand(), a.listCommand(), a.initCommand(), a.addCommand(), a.verifyCommand(), a.lintCommand(),
		a.diffCommand())
	root.AddCommand(a.adoptCommand(), a.inlineCommand(), a.upgradeCommand(), a.packCommand())
	root.AddCommand(&cobra.Command{
		Use: "version", Short: "Print the version of tfmodgen", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { a.Result("tfmodgen version %s", root.Version) },
	})
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
