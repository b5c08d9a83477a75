// Package walk turns providers' schemas and the user's settings into the model of each module. It does no I/O, and is
// the only reader of schema flags: every decision about a name or a type is made here, once.
//
// A plain module wraps one type. BuildModule reads the type's fields, applies the hints and the house rules, and makes
// a variable of each top-level field that a caller can still set. BuildBlueprint does the first two steps for each
// block that a person wrote, marks what that code sets, and joins the remaining inputs into one interface.
//
// # Terms
//
//   - A field is an argument, attribute or nested block of a type, at any depth. A path is a chain of fields.
//   - An input is a field that a caller can set.
//   - A root is a top-level field together with the name of its variable.
//   - A house rule is an entry of a module block in tfmodgen.hcl. A blueprint's own rules are those of its settings.
//   - A hint is a fact that `gen --learn` found out from the provider.
//   - A companion is the NAME_write_only variable that carries the write-only values inside the variable NAME.
//   - A declared variable is one that a person wrote, in a blueprint or a module block. All others are generated.
//
// In a blueprint:
//
//   - A part is a resource, a data source, an ephemeral resource, or a call of another blueprint.
//   - The primary is the resource whose inputs are top-level variables.
//   - A member is another part with inputs. They are all in one variable.
//   - A twin is a resource of the primary's type that is made only when the primary is not, and takes the same inputs.
//   - A written field is one that the blueprint's code sets.
//   - An opened block is a written block whose other fields are inputs. In a closed block they are not.
//   - A follower is a field of a member that defaults to an input of the primary, by placement or by `share`.
//   - A moved input is one that an input block has put at another path.
//   - A child module is a module that the blueprint calls, and that is no blueprint.
//
// # Packages
//
// fieldtree reads schemas, and conform checks values against fields. trace, counts and needs answer questions about a
// blueprint's code. example and sample choose the values of a module's examples.
package walk
