package blueprints_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// testdata/app calls modules/app with all its members, beside the same resources written raw, and calls its example.
func TestAppPlansAsItsRawResources(t *testing.T) {
	rawAddresses := map[string]string{
		"kubernetes_deployment_v1.this":                         "kubernetes_deployment_v1.raw",
		"kubernetes_service_v1.service":                         "kubernetes_service_v1.raw",
		`kubernetes_config_map_v1.config_maps["flags"]`:         "kubernetes_config_map_v1.flags",
		`kubernetes_config_map_v1.config_maps["urls"]`:          "kubernetes_config_map_v1.urls",
		"kubernetes_horizontal_pod_autoscaler_v2.autoscaler[0]": "kubernetes_horizontal_pod_autoscaler_v2.raw",
		"kubernetes_ingress_v1.ingress[0]":                      "kubernetes_ingress_v1.raw",
	}
	for _, tool := range []string{rig.Terraform, rig.OldestTerraform, rig.OpenTofu} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/app")))
			require.NoError(t, os.CopyFS(filepath.Join(dir, "app"), os.DirFS(rig.Path("modules", "app"))))
			plan := terraform.InitAndPlanAndShowWithStructContext(t, t.Context(), options(t, tool, dir))
			madeBy := func(call string) (addresses []string) {
				for address := range plan.ResourceChangesMap {
					if address, isInCall := strings.CutPrefix(address, call); isInCall {
						addresses = append(addresses, address)
					}
				}
				return addresses
			}

			assert.ElementsMatch(t, []string{"kubernetes_deployment_v1.this", "kubernetes_service_v1.service"}, madeBy("module.example.module.app."))
			require.ElementsMatch(t, slices.Collect(maps.Keys(rawAddresses)), madeBy("module.shop."))
			for member, raw := range rawAddresses {
				want, err := json.Marshal(plan.ResourceChangesMap[raw].Change)
				require.NoError(t, err)
				got, err := json.Marshal(plan.ResourceChangesMap["module.shop."+member].Change)
				require.NoError(t, err)
				assert.JSONEq(t, string(want), string(got), member)
			}
			assert.Equal(t, "shop-urls", plan.RawPlan.OutputChanges["config_map"].After)
		})
	}
}
