// Package config reads tfmodgen.hcl and blueprint.hcl. It checks their form; package walk checks their rules against
// a schema. Package blueprint reads a blueprint's folder.
//
//   - A provider block says where a schema comes from, and which of its types get modules.
//   - A module block holds house rules: the team's decisions for every type that its glob matches.
//   - A rule applies one action, such as a default or hide, to the input at one path.
//   - A blueprint is a folder of ordinary Terraform that sets only what the team has decided.
package config
