// Package group finds the resources that can become one call of a blueprint, and works out that call's arguments.
//
// A role is a resource or a data source in the blueprint. A member is a block of the user's that takes a role's place,
// and a group is a primary member with the others that are wired to it.
//
// An argument that the blueprint leaves open is copied into the call. An argument that it writes gives an equation: the
// blueprint's code, called the pattern, must have the value of the user's code, called the target. The solver guesses
// the inputs that the patterns read, puts them in, and compares both sides. Only that comparison decides.
package group
