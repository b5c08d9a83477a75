package imports

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// secret is a sensitive argument that becomes a variable. Its value reaches Terraform only through the environment.
type secret struct {
	name  string
	item  *item
	value cty.Value
}

// isSecret recognises what Terraform generates in the place of a sensitive value.
func (it *item) isSecret() bool {
	return it.field != nil && it.field.Sensitive && !it.field.WriteOnly && !it.field.Deprecated &&
		it.expr != nil && it.value.IsNull()
}

// addSecret gives the variable a stand-in, until a plan shows the real value.
func (o *object) addSecret(it *item) {
	value := cty.StringVal("tfmodgen-stand-in")
	switch ty := it.field.Type; {
	case it.field.Shape != model.Plain:
		value = cty.NullVal(cty.DynamicPseudoType)
	case ty == cty.Number:
		value = cty.Zero
	case ty == cty.Bool:
		value = cty.False
	case ty.IsMapType():
		value = cty.EmptyObjectVal
	case ty.IsCollectionType():
		value = cty.EmptyTupleVal
	}
	o.secrets[it], o.choices[it] = &secret{item: it, value: value}, choice{isNeeded: true}
}

// restoreSecret is restore for the first secret that passes the test.
func (o *object) restoreSecret(isWanted func(*item) bool) bool {
	i := slices.IndexFunc(o.items, func(it *item) bool { return it.isSecret() && o.secrets[it] == nil && isWanted(it) })
	if i >= 0 {
		o.addSecret(o.items[i])
	}
	return i >= 0
}

// readSecrets takes the secrets that the provider has returned. It reports whether any is news.
func (o *object) readSecrets() (hasNews bool) {
	for _, it := range o.items {
		value := partOf(o.values, it.at)
		if !it.isSecret() || isZero(value) || o.secrets[it] != nil && o.secrets[it].value.RawEquals(value) {
			continue
		}
		if o.secrets[it] == nil {
			o.addSecret(it)
		}
		o.secrets[it].value, hasNews = value, true
	}
	return hasNews
}

func (o *object) usedSecrets() (used []*secret) {
	for _, it := range o.written(o.top) {
		if o.secrets[it] != nil {
			used = append(used, o.secrets[it])
		}
	}
	return used
}

// nameVariables names each new variable after its resource and its argument.
func (s *session) nameVariables() {
	isTaken := map[string]bool{}
	for _, o := range s.result.objects {
		for _, secret := range o.secrets {
			isTaken[secret.name] = true
		}
	}
	for _, o := range s.result.live() {
		for _, it := range o.items {
			if secret := o.secrets[it]; secret != nil && secret.name == "" {
				stem := o.resource.Name + "_" + it.field.Name
				secret.name = stem
				for i := 2; isTaken[secret.name] || s.dir.Blocks["var."+secret.name] != nil; i++ {
					secret.name = fmt.Sprint(stem, "_", i)
				}
				isTaken[secret.name] = true
			}
		}
	}
}

// variables gives the values as TF_VAR_NAME takes them.
func (s *session) variables() map[string]string {
	values := map[string]string{}
	for _, o := range s.result.live() {
		for _, secret := range o.usedSecrets() {
			values[secret.name] = tfexpr.Literal(secret.value)
			if secret.value.Type() == cty.String {
				values[secret.name] = secret.value.AsString()
			}
		}
	}
	return values
}

func (s *secret) declaration(address string) string {
	ty := s.item.field.Type
	if s.item.field.Shape != model.Plain || ty.HasDynamicTypes() {
		ty = s.value.Type()
	}
	description := tfexpr.Quote(fmt.Sprintf("The %s of %s.", s.item.path, address))
	return fmt.Sprintf("variable %q {\ndescription = %s\ntype = %s\nsensitive = true\nnullable = false\n}\n",
		s.name, description, typeexpr.TypeString(ty))
}
