// Package check groups the commands that judge a library or its callers, and change nothing.
//
//   - A caller is code that calls a module: a module block or a Terragrunt unit.
//   - A finding is a mistake that lint sees in a call.
//   - A change is a difference that diff sees between two versions of a module. It is breaking if it can make a
//     caller's plan fail or differ.
//   - A batch is a set of examples that verify plans in one run, since a provider is slow to start.
//   - Unchecked is whatever a command could not read or plan. It is always reported, and never counts as a pass.
package check
