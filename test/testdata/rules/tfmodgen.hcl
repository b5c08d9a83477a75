min_terraform = "1.3"

provider "kubernetes" {
  schema  = "ROOT/schemas/kubernetes-3.1.0.json.gz"
  version = "3.1.0"
  kinds   = ["resource"]
  include = ["kubernetes_secret_v1", "kubernetes_service_v1"]
}

provider "lists" {
  source        = "hashicorp/kubernetes"
  schema        = "ROOT/schemas/kubernetes-3.1.0.json.gz"
  version       = "3.1.0"
  kinds         = ["resource"]
  include       = ["kubernetes_service"]
  single_blocks = "list"
}

provider "helm" {
  schema  = "ROOT/schemas/helm-3.1.2.json.gz"
  version = "3.1.2"
  kinds   = ["resource"]
}

module "kubernetes_se*" {
  defaults = { "metadata.namespace" = "overridden", immutable = false }
}

module "kubernetes_se*" {
  defaults = { "metadata.namespace" = "apps" }
}

module "kubernetes_secret_v1" {
  defaults = { type = "Opaque" }
  fixed    = { immutable = true }
  require  = ["metadata.labels"]
  hide     = ["binary_data"]

  validation "metadata" {
    condition = startswith(
    var.metadata.name, "acme-")
    error_message = <<-EOT
      Names start with acme-.
    EOT
  }
}

module "kubernetes_service*" {
  fixed = {
    "spec.session_affinity_config.client_ip.timeout_seconds" = 600
    "spec.port.protocol"                                     = "UDP"
    timeouts                                                 = { create = "3m" }
  }
  example = { metadata = { name = "from-the-user" } }
}

module "helm_release" {
  defaults = { release_version = "1.2.3" }
  fixed    = { "set.type" = "string" }
  example  = { chart = "./chart" }

  # The input is optional, so leaving it out must not trip this.
  validation "namespace" {
    condition     = startswith(var.namespace, "team-")
    error_message = "Namespaces start with team-."
  }
}
