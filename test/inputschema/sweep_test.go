//go:build sweep

package inputschema_test

import "testing"

func TestSweepContractSchema(t *testing.T) {
	checkTypes(t, resources(t, "test", "testdata", "contract.json"), 10)
}

func TestSweepKubernetes(t *testing.T) {
	checkTypes(t, resources(t, "schemas", "kubernetes-3.1.0.json.gz"), 1)
}

func TestSweepBlueprint(t *testing.T) { checkBlueprint(t, 200) }
