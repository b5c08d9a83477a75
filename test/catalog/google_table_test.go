//go:build sweep

package catalog_test

import (
	"testing"

	"tfmodgen/test/rig"
)

func TestSweepTableGoogle(t *testing.T) {
	compare(t, cloud{provider: "google", env: rig.GoogleEnv(t), settings: rig.GoogleProvider}, googleComparisons)
}

const (
	inOurProject   = "name = \"NAME\"\nproject = \"acme-shop\"\n"
	inTheirProject = "name = \"NAME\"\nproject_id = \"acme-shop\"\n"
	someone        = `["group:shop@example.com"]`
)

var googleComparisons = []comparison{
	{
		blueprint: "google_bucket", module: "cloud-foundation-fabric/modules/gcs",
		ours: calls{bare: inOurProject + `location = "EU"`, everyday: inOurProject + `location = "EU"
iam = { "roles/storage.objectViewer" = { members = ` + someone + ` } }`},
		theirs: calls{bare: inTheirProject + `location = "EU"`, everyday: inTheirProject + `location = "EU"
public_access_prevention = "enforced"
iam = { "roles/storage.objectViewer" = ` + someone + ` }`},
	},
	{
		blueprint: "google_topic", module: "cloud-foundation-fabric/modules/pubsub",
		ours: calls{bare: inOurProject, everyday: inOurProject + `subscriptions = { NAME = {} }
iam = { "roles/pubsub.publisher" = { members = ` + someone + ` } }`},
		theirs: calls{bare: inTheirProject, everyday: inTheirProject + `subscriptions = { NAME = { expiration_policy_ttl = "" } }
iam = { "roles/pubsub.publisher" = ` + someone + ` }`},
	},
	{
		blueprint: "google_network", module: "cloud-foundation-fabric/modules/net-vpc",
		ours: calls{bare: inOurProject, everyday: inOurProject +
			`subnets = { NAME = { region = "europe-west1", ip_cidr_range = "10.0.0.0/20" } }`},
		theirs: calls{bare: inTheirProject, everyday: inTheirProject + `create_googleapis_routes = null
subnets = [{ name = "NAME", region = "europe-west1", ip_cidr_range = "10.0.0.0/20" }]`},
	},
}
