package tfexpr

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Trait is a fact about a built-in function of Terraform and OpenTofu.
type Trait uint16

const (
	// Computed functions are those whose result an Evaluator works out.
	Computed Trait = 1 << iota
	// TakesNull functions accept null for some argument. All other built-in functions fail on it.
	TakesNull
	// NeverNull functions give a value or fail.
	NeverNull
	// Impure functions give another result at each call, so a call cannot be copied.
	Impure
	// ReadsClock functions depend on the time of the run.
	ReadsClock
	// ReadsFile functions take the path of a file or folder as their first argument.
	ReadsFile
	// Marks functions make their result sensitive.
	Marks
	// SpreadsMarks functions make their whole result sensitive if any part of an argument is.
	SpreadsMarks
	// TakesReference functions refuse a literal or a template as their first argument.
	TakesReference
)

type builtIn struct {
	traits Trait
	// compute is set exactly for the Computed functions, less try and can, which take expressions and not values.
	compute function.Function
}

func computed(f function.Function, traits Trait) builtIn { return builtIn{traits | Computed, f} }

var builtIns = map[string]builtIn{
	"abs":             computed(stdlib.AbsoluteFunc, NeverNull),
	"alltrue":         computed(truthFunction(cty.True, cty.Value.And), NeverNull),
	"anytrue":         computed(truthFunction(cty.False, cty.Value.Or), NeverNull),
	"ceil":            computed(stdlib.CeilFunc, NeverNull),
	"chomp":           computed(stdlib.ChompFunc, NeverNull),
	"chunklist":       computed(stdlib.ChunklistFunc, NeverNull),
	"coalesce":        computed(coalesceFunction, TakesNull|NeverNull),
	"coalescelist":    computed(stdlib.CoalesceListFunc, TakesNull|NeverNull|SpreadsMarks),
	"compact":         computed(stdlib.CompactFunc, NeverNull),
	"concat":          computed(stdlib.ConcatFunc, NeverNull),
	"contains":        computed(stdlib.ContainsFunc, TakesNull|NeverNull),
	"distinct":        computed(stdlib.DistinctFunc, NeverNull),
	"element":         computed(stdlib.ElementFunc, 0),
	"endswith":        computed(stringTest(strings.HasSuffix), NeverNull),
	"flatten":         computed(stdlib.FlattenFunc, NeverNull|SpreadsMarks),
	"floor":           computed(stdlib.FloorFunc, NeverNull),
	"format":          computed(stdlib.FormatFunc, TakesNull|NeverNull),
	"formatlist":      computed(stdlib.FormatListFunc, TakesNull|NeverNull),
	"join":            computed(stdlib.JoinFunc, NeverNull),
	"jsondecode":      computed(stdlib.JSONDecodeFunc, 0),
	"keys":            computed(stdlib.KeysFunc, NeverNull),
	"length":          computed(lengthFunction, NeverNull),
	"lookup":          computed(lookupFunction, TakesNull|SpreadsMarks),
	"lower":           computed(stdlib.LowerFunc, NeverNull),
	"max":             computed(stdlib.MaxFunc, NeverNull),
	"merge":           computed(stdlib.MergeFunc, TakesNull),
	"min":             computed(stdlib.MinFunc, NeverNull),
	"one":             computed(oneFunction, SpreadsMarks),
	"range":           computed(stdlib.RangeFunc, NeverNull),
	"regex":           computed(stdlib.RegexFunc, NeverNull),
	"regexall":        computed(stdlib.RegexAllFunc, NeverNull),
	"replace":         computed(replaceFunction, NeverNull),
	"reverse":         computed(stdlib.ReverseListFunc, NeverNull|SpreadsMarks),
	"setintersection": computed(stdlib.SetIntersectionFunc, NeverNull),
	"setproduct":      computed(stdlib.SetProductFunc, NeverNull),
	"setsubtract":     computed(stdlib.SetSubtractFunc, NeverNull),
	"setunion":        computed(stdlib.SetUnionFunc, NeverNull),
	"slice":           computed(stdlib.SliceFunc, NeverNull|SpreadsMarks),
	"sort":            computed(stdlib.SortFunc, NeverNull),
	"split":           computed(stdlib.SplitFunc, NeverNull),
	"startswith":      computed(stringTest(strings.HasPrefix), NeverNull),
	"strcontains":     computed(stringTest(strings.Contains), NeverNull),
	"substr":          computed(stdlib.SubstrFunc, NeverNull),
	"title":           computed(stdlib.TitleFunc, NeverNull),
	"tobool":          computed(stdlib.MakeToFunc(cty.Bool), TakesNull),
	"tolist":          computed(stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), TakesNull),
	"tomap":           computed(stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), TakesNull),
	"tonumber":        computed(stdlib.MakeToFunc(cty.Number), TakesNull),
	"toset":           computed(stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), TakesNull),
	"tostring":        computed(stdlib.MakeToFunc(cty.String), TakesNull),
	"trim":            computed(stdlib.TrimFunc, NeverNull),
	"trimprefix":      computed(stdlib.TrimPrefixFunc, NeverNull),
	"trimspace":       computed(stdlib.TrimSpaceFunc, NeverNull),
	"trimsuffix":      computed(stdlib.TrimSuffixFunc, NeverNull),
	"upper":           computed(stdlib.UpperFunc, NeverNull),
	"values":          computed(stdlib.ValuesFunc, NeverNull),
	"zipmap":          computed(stdlib.ZipmapFunc, NeverNull|SpreadsMarks),

	"can": {traits: Computed | TakesNull | NeverNull},
	"try": {traits: Computed | TakesNull},

	"bcrypt":           {traits: Impure | NeverNull},
	"convert":          {traits: TakesNull},
	"ephemeralasnull":  {traits: TakesNull},
	"file":             {traits: ReadsFile | NeverNull},
	"filebase64":       {traits: ReadsFile | NeverNull},
	"filebase64sha256": {traits: ReadsFile | NeverNull},
	"filebase64sha512": {traits: ReadsFile | NeverNull},
	"fileexists":       {traits: ReadsFile | NeverNull},
	"filemd5":          {traits: ReadsFile | NeverNull},
	"fileset":          {traits: ReadsFile | NeverNull},
	"filesha1":         {traits: ReadsFile | NeverNull},
	"filesha256":       {traits: ReadsFile | NeverNull},
	"filesha512":       {traits: ReadsFile | NeverNull},
	"issensitive":      {traits: TakesNull | NeverNull},
	"jsonencode":       {traits: TakesNull | NeverNull},
	"nonsensitive":     {traits: TakesNull},
	"plantimestamp":    {traits: ReadsClock | NeverNull},
	"sensitive":        {traits: TakesNull | Marks},
	"templatefile":     {traits: ReadsFile | NeverNull},
	"templatestring":   {traits: TakesReference},
	"timestamp":        {traits: Impure | ReadsClock | NeverNull},
	"type":             {traits: TakesNull},
	"uuid":             {traits: Impure | NeverNull},
	"yamlencode":       {traits: TakesNull | NeverNull},
}

// Functions holds the Computed functions, less try and can, as hcl takes them.
var Functions = func() map[string]function.Function {
	functions := map[string]function.Function{}
	for name, f := range builtIns {
		if f.compute != (function.Function{}) {
			functions[name] = f.compute
		}
	}
	return functions
}()

// FunctionName gives the name without the namespace of built-in functions: core::max is max.
func FunctionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// FunctionIs reports whether a function has any of the traits. One of a provider has none.
func FunctionIs(name string, traits Trait) bool {
	return builtIns[strings.TrimPrefix(name, "core::")].traits&traits != 0
}

// FunctionCalls lists the calls in an expression, body or block, outermost first.
func FunctionCalls(node hclsyntax.Node) (calls []*hclsyntax.FunctionCallExpr) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			calls = append(calls, call)
		}
		return nil
	})
	return calls
}

// CallsFunction reports whether an expression, body or block calls a function that has any of the traits.
func CallsFunction(node hclsyntax.Node, traits Trait) bool {
	for _, call := range FunctionCalls(node) {
		if FunctionIs(call.Name, traits) {
			return true
		}
	}
	return false
}

// dependsOnRelease recognises the calls that work in some releases of Terraform and OpenTofu, and fail in others.
func dependsOnRelease(name string, args []cty.Value) bool {
	if len(args) != 2 {
		return false
	}
	switch last := args[1]; name {
	case "contains":
		return last.IsNull()
	case "element":
		isNegative, err := stdlib.LessThanFunc.Call([]cty.Value{last, cty.Zero})
		return err != nil || isNegative != cty.False
	}
	return false
}
