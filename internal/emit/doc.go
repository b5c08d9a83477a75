// Package emit turns the model of a module into files in memory. It does no I/O, and makes no decision about a
// name or a type.
//
//   - A body is an hclwrite body that keeps blank lines where a person would.
//   - Tokens are an expression or a nested block in the making, as one flat list.
//   - An origin is the expression through which the module's code reads a field's value, such as var.spec or
//     rule.value. Going into a field gives the origin of what is inside it.
//   - A page is a Markdown file in the making.
package emit
