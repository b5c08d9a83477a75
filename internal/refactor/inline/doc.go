// Package inline turns module calls into the resources that a person would have written. It works from each module's
// own files, so it needs no settings, and serves any module, whoever wrote it.
//
// A member is a resource, data source or call in the called module. An expansion is the work on one call. It decides
// which new blocks each member becomes, and has package partial write their bodies. An instance is a module together
// with the arguments that one instance of a call gives it. A pass does this for the calls of one directory together,
// since they may read each other, and rewrites the references to them.
package inline
