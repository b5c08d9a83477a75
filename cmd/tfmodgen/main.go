// Command tfmodgen writes Terraform wrapper modules from provider schemas.
package main

import (
	"os"

	"tfmodgen/internal/cli"
)

func main() {
	collectLessOften()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
