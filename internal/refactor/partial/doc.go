// Package partial is a partial evaluator for Terraform. It puts a call's arguments into a module's code, works out
// what they decide, and prints the rest as code, in the caller's own words where it can.
//
// A Scope turns an expression into a Term, and a Printer turns a Term back into code. To fold an expression is to
// replace it with something simpler, as `true ? a : b` with `a`. A term is static if its whole value is known, and
// opaque if only its code is. A mark is Terraform's note that a value is sensitive.
//
// A term's shape is what is known of its structure, and its samples are values like those that it can have. A term
// is fallible if Terraform may fail to evaluate it, so that a try around it has to stay.
//
// Terraform converts values in many places, and three rules keep those conversions:
//
//   - An operation on static terms is evaluated by hcl and cty, which convert as Terraform does.
//   - Any other fold that may lose a conversion or a mark keeps the unfolded code beside it. See approximate.
//   - Each place asks for its operands at a Precision, and what the place would notice is printed in full.
package partial
