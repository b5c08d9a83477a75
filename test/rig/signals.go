package rig

import (
	"os"
	"os/signal"
	"syscall"
)

// AllowHangups lets SIGHUP reach the commands that a test starts, even under nohup.
// A command inherits a signal that is ignored, but not one that is handled.
func AllowHangups() {
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
}
