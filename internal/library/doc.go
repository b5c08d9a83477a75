// Package library groups the code that puts modules on disk: outdir keeps the output folder, and pack writes archives.
//
//   - A library is the output folder with all the modules in it.
//   - The manifest lists the files there that tfmodgen owns, with their hashes. No other file is changed or removed.
//   - A conflict is a file in the way of a generated one, because a person wrote or edited it.
//   - A stale file is an owned one that is no longer generated.
//   - A copied file comes unchanged from a blueprint, and is compared byte for byte.
package library
