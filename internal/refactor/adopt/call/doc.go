// Package call writes the body of one resource block as the arguments of a module, and finds out whether the module
// would give the resource the same values.
//
// A field is an argument or a kind of nested block in the provider's schema. A difference is a change that the next
// plan would show, which the user may allow. A refusal is an obstacle that no flag removes.
package call
