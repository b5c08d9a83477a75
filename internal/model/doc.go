// Package model says what a module is: its interface, and the resources behind it. It is plain data. Package walk
// makes every decision in it, and the other packages only read them.
//
//   - A target is a resource, data source or ephemeral resource type of one provider.
//   - A field is an attribute or a nested block of a type. A path leads to it from the top.
//   - A field's role says who gives its value: the caller, a rule, the blueprint's code or the provider.
//   - A field's binding says what the module writes for it: an input, a literal or an expression.
//   - A plain module wraps one type. A blueprint's module has a primary resource, whose inputs are the top-level
//     variables, and members, which have one variable each.
//   - A result is an attribute that the module reads from a resource, for its outputs.
package model
