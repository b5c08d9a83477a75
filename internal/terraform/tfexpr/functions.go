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
type Trait uint32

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
	// TakesText functions convert each argument, or each element of one, to a string or another primitive.
	TakesText
	// TakesNoText functions read their arguments only as numbers or bools, or for their size.
	TakesNoText
	// Encodes functions tell 1 from "1", but not a list from a tuple.
	Encodes
	// HandsOn functions put parts of their arguments into the result as they are.
	HandsOn
	// Unifies functions may convert their arguments, or the elements of those, to one type.
	Unifies
	// NeedsTypedNull functions take a null that has a type, and refuse the word null.
	NeedsTypedNull
	// GivesString functions give a string or fail.
	GivesString
	// TakesAnyString functions cannot fail if all their arguments are strings.
	TakesAnyString
)

type builtIn struct {
	traits Trait
	// compute is set exactly for the Computed functions, less try and can, which take expressions and not values.
	compute function.Function
}

func computed(f function.Function, traits Trait) builtIn { return builtIn{traits | Computed, f} }

var builtIns = map[string]builtIn{
	"abs":             computed(stdlib.AbsoluteFunc, NeverNull|TakesNoText),
	"alltrue":         computed(truthFunction(cty.True, cty.Value.And), NeverNull|TakesNoText),
	"anytrue":         computed(truthFunction(cty.False, cty.Value.Or), NeverNull|TakesNoText),
	"ceil":            computed(stdlib.CeilFunc, NeverNull|TakesNoText),
	"chomp":           computed(stdlib.ChompFunc, NeverNull|TakesText|GivesString|TakesAnyString),
	"chunklist":       computed(stdlib.ChunklistFunc, NeverNull),
	"coalesce":        computed(coalesceFunction, TakesNull|NeverNull|Unifies),
	"coalescelist":    computed(stdlib.CoalesceListFunc, TakesNull|NeverNull|SpreadsMarks|Unifies|NeedsTypedNull),
	"compact":         computed(stdlib.CompactFunc, NeverNull|TakesText),
	"concat":          computed(stdlib.ConcatFunc, NeverNull|Unifies),
	"contains":        computed(stdlib.ContainsFunc, TakesNull|NeverNull|NeedsTypedNull),
	"distinct":        computed(stdlib.DistinctFunc, NeverNull),
	"element":         computed(stdlib.ElementFunc, Unifies),
	"endswith":        computed(stringTest(strings.HasSuffix), NeverNull|TakesText),
	"flatten":         computed(stdlib.FlattenFunc, NeverNull|SpreadsMarks|HandsOn),
	"floor":           computed(stdlib.FloorFunc, NeverNull|TakesNoText),
	"format":          computed(stdlib.FormatFunc, TakesNull|NeverNull|Encodes|GivesString),
	"formatlist":      computed(stdlib.FormatListFunc, TakesNull|NeverNull|Encodes),
	"join":            computed(stdlib.JoinFunc, NeverNull|TakesText|GivesString),
	"jsondecode":      computed(stdlib.JSONDecodeFunc, TakesText),
	"keys":            computed(stdlib.KeysFunc, NeverNull|HandsOn),
	"length":          computed(lengthFunction, NeverNull|TakesNoText),
	"lookup":          computed(lookupFunction, TakesNull|SpreadsMarks|Unifies),
	"lower":           computed(stdlib.LowerFunc, NeverNull|TakesText|GivesString|TakesAnyString),
	"max":             computed(stdlib.MaxFunc, NeverNull|TakesNoText),
	"merge":           computed(stdlib.MergeFunc, TakesNull|HandsOn),
	"min":             computed(stdlib.MinFunc, NeverNull|TakesNoText),
	"one":             computed(oneFunction, SpreadsMarks|HandsOn),
	"range":           computed(stdlib.RangeFunc, NeverNull|TakesNoText),
	"regex":           computed(stdlib.RegexFunc, NeverNull|TakesText),
	"regexall":        computed(stdlib.RegexAllFunc, NeverNull|TakesText),
	"replace":         computed(replaceFunction, NeverNull|TakesText|GivesString),
	"reverse":         computed(stdlib.ReverseListFunc, NeverNull|SpreadsMarks|HandsOn),
	"setintersection": computed(stdlib.SetIntersectionFunc, NeverNull),
	"setproduct":      computed(stdlib.SetProductFunc, NeverNull),
	"setsubtract":     computed(stdlib.SetSubtractFunc, NeverNull),
	"setunion":        computed(stdlib.SetUnionFunc, NeverNull),
	"slice":           computed(stdlib.SliceFunc, NeverNull|SpreadsMarks|HandsOn),
	"sort":            computed(stdlib.SortFunc, NeverNull|TakesText),
	"split":           computed(stdlib.SplitFunc, NeverNull|TakesText),
	"startswith":      computed(stringTest(strings.HasPrefix), NeverNull|TakesText),
	"strcontains":     computed(stringTest(strings.Contains), NeverNull|TakesText),
	"substr":          computed(stdlib.SubstrFunc, NeverNull|TakesText),
	"title":           computed(stdlib.TitleFunc, NeverNull|TakesText|GivesString|TakesAnyString),
	"tobool":          computed(stdlib.MakeToFunc(cty.Bool), TakesNull|TakesText),
	"tolist":          computed(stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), TakesNull|Unifies),
	"tomap":           computed(stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), TakesNull|Unifies),
	"tonumber":        computed(stdlib.MakeToFunc(cty.Number), TakesNull|TakesText),
	"toset":           computed(stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), TakesNull),
	"tostring":        computed(stdlib.MakeToFunc(cty.String), TakesNull|TakesText),
	"trim":            computed(stdlib.TrimFunc, NeverNull|TakesText|GivesString|TakesAnyString),
	"trimprefix":      computed(stdlib.TrimPrefixFunc, NeverNull|TakesText|GivesString|TakesAnyString),
	"trimspace":       computed(stdlib.TrimSpaceFunc, NeverNull|TakesText|GivesString|TakesAnyString),
	"trimsuffix":      computed(stdlib.TrimSuffixFunc, NeverNull|TakesText|GivesString|TakesAnyString),
	"upper":           computed(stdlib.UpperFunc, NeverNull|TakesText|GivesString|TakesAnyString),
	"values":          computed(stdlib.ValuesFunc, NeverNull|HandsOn),
	"zipmap":          computed(stdlib.ZipmapFunc, NeverNull|SpreadsMarks),

	"can": {traits: Computed | TakesNull | NeverNull | TakesNoText},
	"try": {traits: Computed | TakesNull | HandsOn},

	"base64decode":     {traits: TakesText},
	"base64encode":     {traits: TakesText},
	"basename":         {traits: TakesText},
	"bcrypt":           {traits: Impure | NeverNull},
	"cidrhost":         {traits: TakesText},
	"cidrsubnet":       {traits: TakesText},
	"convert":          {traits: TakesNull},
	"dirname":          {traits: TakesText},
	"ephemeralasnull":  {traits: TakesNull},
	"file":             {traits: ReadsFile | NeverNull | TakesText},
	"filebase64":       {traits: ReadsFile | NeverNull | TakesText},
	"filebase64sha256": {traits: ReadsFile | NeverNull | TakesText},
	"filebase64sha512": {traits: ReadsFile | NeverNull},
	"fileexists":       {traits: ReadsFile | NeverNull},
	"filemd5":          {traits: ReadsFile | NeverNull | TakesText},
	"fileset":          {traits: ReadsFile | NeverNull},
	"filesha1":         {traits: ReadsFile | NeverNull},
	"filesha256":       {traits: ReadsFile | NeverNull},
	"filesha512":       {traits: ReadsFile | NeverNull},
	"indent":           {traits: TakesText},
	"issensitive":      {traits: TakesNull | NeverNull},
	"jsonencode":       {traits: TakesNull | NeverNull | Encodes | GivesString},
	"md5":              {traits: TakesText},
	"nonsensitive":     {traits: TakesNull | HandsOn},
	"plantimestamp":    {traits: ReadsClock | NeverNull},
	"sensitive":        {traits: TakesNull | Marks | HandsOn},
	"sha1":             {traits: TakesText},
	"sha256":           {traits: TakesText},
	"sum":              {traits: TakesNoText},
	"templatefile":     {traits: ReadsFile | NeverNull},
	"templatestring":   {traits: TakesReference},
	"timestamp":        {traits: Impure | ReadsClock | NeverNull},
	"type":             {traits: TakesNull},
	"urlencode":        {traits: TakesText},
	"uuid":             {traits: Impure | NeverNull},
	"yamldecode":       {traits: TakesText},
	"yamlencode":       {traits: TakesNull | NeverNull | Encodes | GivesString},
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
