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
	"tfmodgen/internal/sample"
	"tfmodgen/internal/tfexpr"
)

// widths is how many candidates an input gets in each of its rounds. Most are right at once.
var widths = []int{3, 12, 40, 60, 30, 12, 12, 12}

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

// quest is the search for one input's value.
type quest struct {
	field    *model.Field
	allowed  []string
	refusals []refusal
	// wordings holds the messages that were heard, less the value.
	wordings map[string]bool
	// isLead marks the texts that came from a message, whose refusal is worth following up even in known words.
	isLead map[string]bool
	failed map[string]bool
	round  int
}

func newQuest(input setInput, allowed []string) *quest {
	return &quest{field: input.field, allowed: allowed, wordings: map[string]bool{}, isLead: map[string]bool{}, failed: map[string]bool{}}
}

func (q *quest) refused(value cty.Value, message string) {
	q.failed[tfexpr.Literal(value)] = true
	text := scalarText(value)
	wording := refusal{value, message}.wording()
	if isKnown := slices.ContainsFunc(q.refusals, func(r refusal) bool { return r.message == message && r.value.RawEquals(value) }); !isKnown && (!q.wordings[wording] || q.isLead[text]) {
		q.wordings[wording], q.refusals = true, append(q.refusals, refusal{value, message})
	}
}

// candidates returns the next values to try, the likeliest first.
func (q *quest) candidates(input setInput) (values []cty.Value) {
	if q.round++; q.round > len(widths) {
		return nil
	}
	seen := maps.Clone(q.failed)
	offer := func(value cty.Value) {
		if value != cty.NilVal && len(values) < widths[q.round-1] && !seen[tfexpr.Literal(value)] {
			seen[tfexpr.Literal(value)], values = true, append(values, value)
		}
	}
	isKeyed := q.field.Type.IsMapType() || q.field.Type == cty.DynamicPseudoType
	if isKeyed {
		offer(q.withMissingKeys())
	}
	leads, others := q.texts()
	for i, text := range slices.Concat(leads, others) {
		q.isLead[text] = q.isLead[text] || i < len(leads)
		offer(withScalar(input, text, q.allowed))
		if q.field.Type.IsMapType() && input.value.LengthInt() > 0 && i < len(leads) {
			offer(cty.ObjectVal(map[string]cty.Value{text: input.value.AsValueSlice()[0]}))
		}
	}
	if q.field.Type == cty.Bool {
		offer(input.value.Not())
	}
	return values
}

// texts returns what the messages suggest, and then what is worth a try without them.
func (q *quest) texts() (leads, others []string) {
	var messages []string
	for _, refusal := range q.refusals {
		// The value says nothing about itself: a URL that was refused is no sign that one is wanted.
		messages = append(messages, refusal.wording())
	}
	switch {
	case len(q.allowed) > 0:
		return sample.Likeliest(q.allowed), nil
	case scalarType(q.field) == cty.Number:
		return sample.NumbersIn(strings.Join(messages, "\n") + "\n" + q.field.Description), sample.RoundNumbers
	}
	leads = sample.AskedFor(messages)
	for _, refusal := range slices.Backward(q.refusals) {
		leads = append(leads, sample.Amended(scalarText(refusal.value), refusal.wording())...)
	}
	cued, rest := sample.Formats(q.field.Name, strings.Join(messages, "\n"))
	return append(leads, cued...), slices.Concat([]string{sample.Word}, sample.Quoted(strings.Join(messages, "\n")+"\n"+q.field.Description), rest)
}

var (
	saysMissing = regexp.MustCompile(`(?i)missing|required|must (?:have|contain|include)`)
	quotedName  = regexp.MustCompile("['\"`]([A-Za-z][\\w-]*)['\"`]")
)

// withMissingKeys makes a map or an untyped object of the keys that the messages miss.
func (q *quest) withMissingKeys() cty.Value {
	members := map[string]cty.Value{}
	for _, refusal := range q.refusals {
		for _, match := range quotedName.FindAllStringSubmatch(refusal.message, -1) {
			if key := match[1]; saysMissing.MatchString(refusal.message) && key != q.field.Name && key != sample.Word {
				members[key] = sample.Untyped(key)
			}
		}
	}
	if _, err := convert.Convert(cty.ObjectVal(members), q.field.Type); err != nil || len(members) == 0 {
		return cty.NilVal
	}
	return cty.ObjectVal(members)
}

// withScalar gives an input's value another scalar, and keeps its length. It returns cty.NilVal if the text is not of the type.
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
