// Package addrs holds the names that Terraform gives to things: addresses, instance keys, moves and meta-arguments.
package addrs
