// Package cli holds the commands: their flags and exit codes. Each command calls one function of package engine,
// and package report prints the result.
//
//   - A result is what a command found or did. It goes to standard output, as text or with --json.
//   - A message is progress, a warning or an error. It goes to standard error.
//   - A finding is a result that should fail a CI job, such as drift or a breaking change. It makes the exit code 2,
//     whereas an error makes it 1.
package cli
