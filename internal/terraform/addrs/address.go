package addrs

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Step is one resource or call within its module, and one of its instances if it has a key.
type Step struct {
	// Block is spelled as an expression refers to it: aws_vpc.main, data.aws_ami.base or module.network.
	Block string
	Key   Key
}

func (s Step) String() string { return s.Block + s.Key.String() }

// Type gives the type of a managed resource. For any other block it gives its keyword, such as module.
func (s Step) Type() string {
	first, _, _ := strings.Cut(s.Block, ".")
	return first
}

// IsCall reports whether the block is a module call.
func (s Step) IsCall() bool { return strings.HasPrefix(s.Block, "module.") }

// Address leads from a module through calls to a resource or a call: module.network["eu"].aws_vpc.main.
// The empty address is that module itself.
type Address []Step

// Instance gives the address of one step.
func Instance(block string, key Key) Address { return Address{{block, key}} }

// CallBlock spells the Block of a module call.
func CallBlock(name string) string { return "module." + name }

// Call gives the address of a module call.
func Call(name string) Address { return Instance(CallBlock(name), NoKey) }

// Equal reports whether two addresses are the same.
func (a Address) Equal(other Address) bool { return slices.Equal(a, other) }

func (a Address) String() string {
	steps := make([]string, len(a))
	for i, step := range a {
		steps[i] = step.String()
	}
	return strings.Join(steps, ".")
}

// MarshalText makes an address a string in JSON.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// First gives the step in the module that the address starts from. It is zero for the empty address.
func (a Address) First() Step {
	if len(a) == 0 {
		return Step{}
	}
	return a[0]
}

// Last gives the step that the address leads to. It is zero for the empty address.
func (a Address) Last() Step {
	if len(a) == 0 {
		return Step{}
	}
	return a[len(a)-1]
}

// Join continues the address of a call with an address inside its module.
func (a Address) Join(inner Address) Address { return slices.Concat(a, inner) }

// WithKey replaces the key of the last step.
func (a Address) WithKey(key Key) Address {
	return a[:len(a)-1].Join(Instance(a.Last().Block, key))
}

// WithoutKeys turns the address of an instance into that of its block.
func (a Address) WithoutKeys() Address {
	blocks := make(Address, len(a))
	for i, step := range a {
		blocks[i].Block = step.Block
	}
	return blocks
}

// Parse reads an address as Terraform prints it. It gives nil for any other text.
func Parse(text string) Address {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	return group(partsOfTraversal(traversal))
}

// OfExpr reads an address in a moved, removed or import block of the file src. It gives nil for any other expression.
func OfExpr(expr hcl.Expression, src []byte) Address { return group(partsOfExpr(expr, src)) }

// part is one name of an address, or one key. The zero part stands for anything else.
type part struct {
	name string
	key  Key
}

func partsOfExpr(expr hcl.Expression, src []byte) []part {
	switch expr := expr.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return append(partsOfExpr(expr.Source, src), partsOfTraversal(expr.Traversal)...)
	case *hclsyntax.IndexExpr:
		return append(partsOfExpr(expr.Collection, src), part{key: Key(expr.Key.Range().SliceBytes(src))})
	}
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	if diags.HasErrors() {
		return []part{{}}
	}
	return partsOfTraversal(traversal)
}

func partsOfTraversal(traversal hcl.Traversal) []part {
	parts := make([]part, len(traversal))
	for i, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			parts[i].name = step.Name
		case hcl.TraverseAttr:
			parts[i].name = step.Name
		case hcl.TraverseIndex:
			parts[i].key = KeyOf(step.Key)
		}
	}
	return parts
}

func group(parts []part) (address Address) {
	for len(parts) > 0 {
		size := 2
		if slices.Contains([]string{"resource", "data", "ephemeral", "action"}, parts[0].name) {
			size = 3
		}
		names := make([]string, size)
		for i := range min(size, len(parts)) {
			names[i] = parts[i].name
		}
		if slices.Contains(names, "") {
			return nil
		}
		step := Step{Block: strings.TrimPrefix(strings.Join(names, "."), "resource.")}
		parts = parts[size:]
		if len(parts) > 0 && parts[0].key != NoKey {
			step.Key, parts = parts[0].key, parts[1:]
		}
		address = append(address, step)
	}
	return address
}
