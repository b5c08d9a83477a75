# The library in modules/. `make generate` writes it, and a test fails when it is stale.
# After a change here, `gen --learn` renews the hints that make its examples plan.

out = "modules"

provider "kubernetes" {
  source  = "hashicorp/kubernetes"
  version = "3.1.0"
  schema  = "schemas/kubernetes-3.1.0.json.gz"

  include = [
    "kubernetes_config_map_v1",
    "kubernetes_deployment_v1",
    "kubernetes_horizontal_pod_autoscaler",
    "kubernetes_horizontal_pod_autoscaler_v2",
    "kubernetes_ingress_v1",
    "kubernetes_limit_range_v1",
    "kubernetes_namespace_v1",
    "kubernetes_role_binding_v1",
    "kubernetes_role_v1",
    "kubernetes_secret_v1",
    "kubernetes_service_account_v1",
    "kubernetes_service_v1",
  ]
}

provider "helm" {
  source  = "hashicorp/helm"
  version = "3.1.2"
  schema  = "schemas/helm-3.1.2.json.gz"
  include = ["helm_release"]
}

provider "random" {
  source  = "hashicorp/random"
  version = "3.9.0"
  schema  = "schemas/random-3.9.0.json.gz"
  include = ["random_password"]
}

blueprint "app" {}

blueprint "kubernetes_tenant" {}
