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

# A schema does not tell what the API server needs. With --docs these values would come from the provider's pages.

module "kubernetes_deployment_v1" {
  example = {
    "metadata.name"                 = "hello"
    "spec.selector.match_labels"    = { app = "hello" }
    "spec.template.metadata.labels" = { app = "hello" }
    "spec.template.spec.container"  = [{ name = "hello", image = "nginx:1.27", port = [{ container_port = 80 }] }]
  }
}

module "kubernetes_horizontal_pod_autoscaler" {
  example = { "metadata.name" = "hello", "spec.scale_target_ref.name" = "hello" }
}

module "kubernetes_service_v1" {
  example = { "metadata.name" = "hello", spec = { selector = { app = "hello" }, port = [{ port = 80 }] } }
}

module "kubernetes_ingress_v1" {
  example = {
    "metadata.name"                = "hello"
    "spec.default_backend.service" = { name = "hello", port = { number = 80 } }
  }
}

module "kubernetes_role_binding_v1" {
  example = { "role_ref.kind" = "ClusterRole", "role_ref.name" = "view", "subject.name" = "jane" }
}

blueprint "app" {}

blueprint "kubernetes_tenant" {}
