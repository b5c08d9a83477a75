// Package refactor is the driver of every command that rewrites users' Terraform. A command works out its rewrite in
// memory. The driver writes it, has Terraform check it, and puts back whatever makes a difference.
//
// The terms of this group of packages:
//
//   - A part is the smallest piece of a rewrite that can be put back by itself, such as one module call.
//   - A draft is the text of the files with some of the parts rewritten.
//   - A refusal is the reason why a block stays as it is.
//   - A root is a directory in which Terraform runs.
//   - The proof is a plan of each root before the rewrite and another after it, which may differ only in addresses.
//
// The subpackages adopt, inline and upgrade work out the rewrites. They share edit, which changes and replaces files.
// Package prove compares the plans.
package refactor
