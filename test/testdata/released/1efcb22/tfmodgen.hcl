# modules/ is what the first release wrote from this file with `gen --learn`. Never edit or regenerate either.

provider "kubernetes" {
  source  = "hashicorp/kubernetes"
  version = "3.1.0"
  schema  = "schemas/kubernetes-3.1.0.json.gz"
  include = ["kubernetes_secret_v1"]
}

provider "random" {
  source  = "hashicorp/random"
  version = "3.9.0"
  schema  = "schemas/random-3.9.0.json.gz"
  include = ["random_password", "random_integer"]
}

module "kubernetes_*" {
  many     = true
  defaults = { "metadata.namespace" = "apps" }
  fixed    = { immutable = true }
  require  = ["metadata.name"]
  hide     = ["metadata.generate_name"]

  lifecycle {
    prevent_destroy = true
    ignore_changes  = [metadata[0].annotations]
  }
}

module "random_password" {
  many     = true
  defaults = { special = false }

  validation "length" {
    condition     = var.length >= 16
    error_message = "Passwords have at least 16 characters."
  }
}
