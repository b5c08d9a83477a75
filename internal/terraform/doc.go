// Package terraform groups what tfmodgen knows of Terraform and OpenTofu, as a language and as programs. Nothing in it
// knows of schemas, house rules or blueprints.
//
//   - A module is a folder of configuration files. A root is a module in which Terraform runs.
//   - A call is a module block or a Terragrunt unit. Its source says where the called module is.
//   - An address names a resource or a call. An instance key tells the instances of one with count or for_each apart.
//   - An expression is static if its value is known without a plan.
//
// Each job has one owner. Package load reads folders and follows calls, locate finds the folder of a source, addrs
// holds addresses and meta-arguments, tfexpr evaluates expressions, refs finds references and instances, calls works
// out what calls pass, needed lists the files that a module needs, and tfcli runs the programs.
package terraform
