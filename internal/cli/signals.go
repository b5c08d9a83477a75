package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// stopSignals leaves out SIGHUP under nohup.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// timeToStop is how long a command may go on after a signal, to stop Terraform and clear up.
func timeToStop(cmd *cobra.Command) time.Duration {
	switch cmd.Name() {
	case "lint", "init":
		return 200 * time.Millisecond
	case "adopt", "inline": // they put the user's files back
		return 10 * time.Second
	default:
		return 3 * time.Second
	}
}

// execute runs the command line. It gives up on a command that does not heed ctx, as one that waits for
// standard input cannot. That is as safe as a kill, which every command that writes must survive.
func execute(ctx context.Context, root *cobra.Command, args []string) error {
	cmd, _, _ := root.Find(args)
	grace := timeToStop(cmd)
	root.SetArgs(args)
	done := make(chan error, 1)
	go func() { done <- root.ExecuteContext(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(grace):
		return ctx.Err()
	}
}
