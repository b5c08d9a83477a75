// Package base groups small helpers that know nothing of Terraform or tfmodgen: paths and files, Git revisions,
// wording, near names and the status line.
//
//   - A real path is absolute and has no symbolic links, so that two paths to one file compare equal.
package base
