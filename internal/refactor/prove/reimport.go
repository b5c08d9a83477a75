package prove

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// takeReimports takes out of both plans each object that the second one forgets, and imports again by its id in the
// same call. That is how an object passes to another type, if the provider takes no moved block for it.
func takeReimports(before, after summary) (_, _ summary, differences []difference) {
	objectOf := func(i instance, id any) string { return fmt.Sprint(i.address[:len(i.address)-1], i.provider, id) }
	imports := map[string]instance{}
	for _, now := range after.instances {
		if importing := now.change.Importing; importing != nil && !destroys(now.change) {
			imports[objectOf(now, importing.ID)] = now
		}
	}
	earlier := map[string]instance{}
	for _, was := range before.instances {
		earlier[was.identity] = was
	}
	isTaken := map[string]bool{}
	for _, forgotten := range after.instances {
		was, isOld := earlier[forgotten.identity]
		if !isOld || !forgotten.change.Actions.Forget() || destroys(was.change) {
			continue
		}
		object := objectOf(forgotten, attributesOf(forgotten.change.Before)["id"])
		now, isImported := imports[object]
		if !isImported || now.providerBlock != was.providerBlock {
			continue
		}
		delete(imports, object)
		isTaken[was.identity], isTaken[now.identity] = true, true
		d := difference{was.address, fmt.Sprintf("the plan would import %s as %s", was.address, now.address), importOnly}
		if names := newlyUpdated(was.change, now.change); len(names) > 0 {
			d.message, d.effect = d.message+", and update it: "+strings.Join(names, ", "), harmless
		}
		differences = append(differences, d)
	}
	taken := func(i instance) bool { return isTaken[i.identity] }
	before.instances = slices.DeleteFunc(slices.Clone(before.instances), taken)
	after.instances = slices.DeleteFunc(slices.Clone(after.instances), taken)
	return before, after, differences
}

// newlyUpdated names the attributes that an import goes on to update, other than back to what the first plan has.
// An import cannot read the settings that only the state held.
func newlyUpdated(was, imported *tfjson.Change) (names []string) {
	wanted, found := attributesOf(was.After), attributesOf(imported.Before)
	for name, value := range attributesOf(imported.After) {
		if !reflect.DeepEqual(value, found[name]) && !reflect.DeepEqual(value, wanted[name]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func attributesOf(object any) map[string]any {
	attributes, _ := object.(map[string]any)
	return attributes
}
