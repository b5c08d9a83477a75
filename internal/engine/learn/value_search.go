package learn

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/sample"
)

// candidatesPerRound is how many candidates an input gets in each of its rounds. Most are right at once.
var candidatesPerRound = []int{3, 12, 40, 60, 30, 12, 12, 12}

// refusal is a value, and what the provider said against it.
type refusal struct {
	value   cty.Value
	message string
}

// wording is the message without its echo of the value.
func (r refusal) wording() string {
	text, message := scalarText(r.value), elementKey.ReplaceAllString(r.message, "")
	for _, echo := range []string{strconv.Quote(text), `"` + text + `"`, "`" + text + "`", "'" + text + "'", "(" + text + ")", "got " + text} {
		message = strings.ReplaceAll(message, echo, "")
	}
	return strings.TrimSuffix(message, " "+text)
}

// valueSearch is the search for one input's value.
type valueSearch struct {
	field    *model.Field
	allowed  []string
	refusals []refusal
	// wordings holds the messages so far, less the value. One refusal of each wording is kept.
	wordings map[string]bool
	// isSuggested holds the texts that were taken from a message. Their refusals are all kept, even in a
	// wording seen before, because the next candidates are made by amending the refused values.
	isSuggested map[string]bool
	failed      map[string]bool
	round       int
}

func newValueSearch(field *model.Field, allowed []string) *valueSearch {
	return &valueSearch{
		field: field, allowed: allowed, wordings: map[string]bool{}, isSuggested: map[string]bool{},
		failed: map[string]bool{},
	}
}

func (v *valueSearch) refused(value cty.Value, message string) {
	v.failed[tfexpr.Literal(value)] = true
	text := scalarText(value)
	wording := refusal{value, message}.wording()
	isKnown := slices.ContainsFunc(v.refusals, func(r refusal) bool {
		return r.message == message && r.value.RawEquals(value)
	})
	if !isKnown && (!v.wordings[wording] || v.isSuggested[text]) {
		v.wordings[wording], v.refusals = true, append(v.refusals, refusal{value, message})
	}
}

// candidates returns the next values to try, the likeliest first.
func (v *valueSearch) candidates(input setInput) (values []cty.Value) {
	if v.round++; v.round > len(candidatesPerRound) {
		return nil
	}
	seen := maps.Clone(v.failed)
	offer := func(value cty.Value) {
		if value != cty.NilVal && len(values) < candidatesPerRound[v.round-1] && !seen[tfexpr.Literal(value)] {
			seen[tfexpr.Literal(value)], values = true, append(values, value)
		}
	}
	isKeyed := v.field.Type.IsMapType() || v.field.Type == cty.DynamicPseudoType
	if isKeyed {
		offer(v.withMissingKeys())
	}
	suggested, others := v.texts()
	for i, text := range slices.Concat(suggested, others) {
		v.isSuggested[text] = v.isSuggested[text] || i < len(suggested)
		offer(withScalar(input, text, v.allowed))
		if v.field.Type.IsMapType() && input.value.LengthInt() > 0 && i < len(suggested) {
			offer(cty.ObjectVal(map[string]cty.Value{text: input.value.AsValueSlice()[0]}))
		}
	}
	if v.field.Type == cty.Bool {
		offer(input.value.Not())
	}
	return values
}

// texts returns the candidates that the messages suggest, and the general ones to try after them.
func (v *valueSearch) texts() (suggested, others []string) {
	var messages []string
	for _, refusal := range v.refusals {
		// Without the echoed value, or a refused URL would be read as a request for a URL.
		messages = append(messages, refusal.wording())
	}
	switch {
	case len(v.allowed) > 0:
		return sample.Likeliest(v.allowed), nil
	case scalarType(v.field) == cty.Number:
		return sample.NumbersIn(strings.Join(messages, "\n") + "\n" + v.field.Description), sample.RoundNumbers
	}
	suggested = sample.AskedFor(messages)
	for _, refusal := range slices.Backward(v.refusals) {
		suggested = append(suggested, sample.Amended(scalarText(refusal.value), refusal.wording())...)
	}
	cued, rest := sample.Formats(v.field.Name, strings.Join(messages, "\n"))
	return append(suggested, cued...),
		slices.Concat([]string{sample.Word}, sample.Quoted(strings.Join(messages, "\n")+"\n"+v.field.Description), rest)
}

var (
	saysMissing = regexp.MustCompile(`(?i)missing|required|must (?:have|contain|include)`)
	quotedName  = regexp.MustCompile("['\"`]([A-Za-z][\\w-]*)['\"`]")
)

// withMissingKeys makes a map or an untyped object of the keys that the messages call missing.
func (v *valueSearch) withMissingKeys() cty.Value {
	members := map[string]cty.Value{}
	for _, refusal := range v.refusals {
		for _, match := range quotedName.FindAllStringSubmatch(refusal.message, -1) {
			if key := match[1]; saysMissing.MatchString(refusal.message) && key != v.field.Name && key != sample.Word {
				members[key] = sample.Untyped(key)
			}
		}
	}
	if _, err := convert.Convert(cty.ObjectVal(members), v.field.Type); err != nil || len(members) == 0 {
		return cty.NilVal
	}
	return cty.ObjectVal(members)
}

// withScalar gives an input's value another scalar, and keeps its length. It returns cty.NilVal if the text is not of
// the type.
func withScalar(input setInput, text string, allowed []string) cty.Value {
	count := 1
	if input.field.Type.IsCollectionType() {
		count = max(input.value.LengthInt(), 1)
	}
	return withScalars(input.field, text, allowed, count)
}

func withScalars(field *model.Field, text string, allowed []string, count int) cty.Value {
	ty := scalarType(field)
	if ty == cty.DynamicPseudoType {
		ty = cty.String
	}
	first, err := convert.Convert(cty.StringVal(text), ty)
	if err != nil || ty == cty.Number && first.AsBigFloat().IsInf() {
		return cty.NilVal
	}
	scalars := []cty.Value{first}
	for n := 1; n < count; n++ {
		next := sample.Nth(text, n)
		if len(allowed) > 0 {
			next = allowed[(max(slices.Index(allowed, text), 0)+n)%len(allowed)]
		}
		scalar, err := convert.Convert(cty.StringVal(next), ty)
		if err != nil {
			return cty.NilVal
		}
		scalars = append(scalars, scalar)
	}
	return fill(field.Type, scalars)
}
