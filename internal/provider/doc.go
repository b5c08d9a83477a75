// Package provider groups what is known of a provider, and the files that hold it.
//
//   - A dump is the output of `terraform providers schema -json`. Package schema indexes and decodes it.
//   - A kind is resource, data or ephemeral.
//   - Hints are rules that a schema does not show, such as allowed values. gen --learn gets them from the provider.
//   - Descriptions are text that gen --docs takes from the provider's pages.
//
// Hints and descriptions are stored beside the modules, with a format version that package stored checks.
package provider
