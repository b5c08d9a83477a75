package prove

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/terraform/tfcli"
)

func TestSearchPutsBackOnlyTheCauses(t *testing.T) {
	for name, c := range map[string]struct {
		// shows gives the faults that each guilty part makes.
		shows  map[int][]fault
		checks int
	}{
		"no fault":        {nil, 1},
		"certain":         {map[int][]fault{3: {{suspect: 3, certain: true}}, 20: {{suspect: 20, certain: true}}}, 3},
		"with its reader": {map[int][]fault{3: {{suspect: 3, certain: true}, {suspect: 4}}}, 3},
		"in another":      {map[int][]fault{3: {{suspect: 4}}}, 14},
		"in no part":      {map[int][]fault{3: {{suspect: noPart}}, 30: {{suspect: noPart}}}, 20},
	} {
		t.Run(name, func(t *testing.T) {
			checks := 0
			s := &search{putBack: map[int]string{}, check: func(parts []int) (faults []fault, _ error) {
				checks++
				for _, i := range parts {
					faults = append(faults, c.shows[i]...)
				}
				return faults, nil
			}}
			all := make([]int, 32)
			for i := range all {
				all[i] = i
			}
			require.NoError(t, s.run(all))
			assert.Equal(t, slices.Sorted(maps.Keys(c.shows)), slices.Sorted(maps.Keys(s.putBack)))
			assert.Len(t, s.kept, len(all)-len(c.shows))
			assert.LessOrEqual(t, checks, c.checks)
		})
	}
}

func TestCompare(t *testing.T) {
	planOf := func(changes string) summary {
		var plan tfcli.Plan
		plan.UseJSONNumber(true)
		require.NoError(t, json.Unmarshal([]byte(`{"format_version": "1.2", "resource_changes": [`+changes+`]}`), &plan))
		return summarise(&plan)
	}
	change := func(head, actions, after string) string {
		return `{` + head + `, "change": {"actions": [` + actions + `], "after": ` + after + `}}`
	}
	const raw, moved, fresh = `"address": "t.a"`, `"address": "module.a.t.this", "previous_address": "t.a"`, `"address": "module.a.t.this"`
	const keep, create, update, destroy = `"no-op"`, `"create"`, `"update"`, `"delete"`
	const forgotten = `{` + raw + `, "change": {"actions": ["forget"], "before": {"id": "i"}}},`
	imported := func(id, after string) string {
		return change(`"address": "u.a"`, update, after+`, "before": {"id": "i"}, "importing": {"id": "`+id+`"}`)
	}
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"a move":            {change(raw, keep, `{}`), change(moved, keep, `{}`), nil},
		"the same update":   {change(raw, update, `{"x": 1}`), change(moved, update, `{"x": 1}`), nil},
		"the same creation": {change(raw, create, `{"x": 1}`), change(fresh, create, `{"x": 1}`), nil},
		"a chain of moves":  {change(`"address": "t.b", "previous_address": "t.a"`, keep, `{}`), change(moved, keep, `{}`), nil},
		"another update": {
			change(raw, update, `{"x": 9007199254740992}`), change(moved, update, `{"x": 9007199254740993}`), []string{"the plan would update t.a differently: x"},
		},
		"another creation": {change(raw, create, `{"x": 1}`), change(fresh, create, `{"x": 2}`), []string{"the plan would create t.a differently: x"}},
		"a replacement":    {change(raw, keep, `{"x": 1}`), change(moved, destroy+","+create, `{"x": 2}`), []string{"the plan would replace t.a: x"}},
		"a lost move": {
			change(raw, keep, `{}`), change(raw, destroy, `null`) + "," + change(fresh, create, `{}`),
			[]string{"the plan would destroy t.a", "the plan would create module.a.t.this"},
		},
		"an import again": {
			change(raw, keep, `{"id": "i", "wait": false}`), forgotten + imported("i", `{"id": "i", "wait": false}`),
			[]string{"the plan would import t.a as u.a"},
		},
		"an import and an update": {
			change(raw, keep, `{"id": "i", "wait": false}`), forgotten + imported("i", `{"id": "i", "wait": true}`),
			[]string{"the plan would import t.a as u.a, and update it: wait"},
		},
		"an import of another object": {
			change(raw, keep, `{"id": "i"}`), forgotten + imported("j", `{"id": "j"}`),
			[]string{"the plan would forget t.a: id", "the plan would update u.a as it imports it: id"},
		},
		"a lost creation":  {change(raw, create, `{}`), ``, []string{"the plan would no longer create t.a"}},
		"another provider": {change(raw+`, "provider_name": "p"`, keep, `{}`), change(moved+`, "provider_name": "q"`, keep, `{}`), []string{"t.a would pass from p to q"}},
	} {
		var got []string
		for _, d := range compare(planOf(c.before), planOf(c.after)) {
			got = append(got, d.message)
		}
		assert.Equal(t, c.want, got, name)
	}
}
