// Package engine has one function for each command. It loads the configuration, schemas and stored files, and hands
// them to the packages below it, which do the work.
//
//   - A source says where schemas come from: a dump, a provider to install, a working directory or the configuration.
//   - A selection narrows the types of a run, by glob and kind.
//   - A request is all that package walk needs to build a library: providers, rules and blueprints.
//   - A job is a set of rendered modules, ready to be written or compared with the output folder.
//   - Extras are what only some programs report of a schema, such as import identities. The manifest keeps them.
//
// Package source gets schemas, learn asks a provider what its schema hides, pages reads a provider's documentation,
// and starter writes the files that init gives a user.
package engine
