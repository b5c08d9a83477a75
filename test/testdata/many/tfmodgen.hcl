min_terraform = "1.3"

provider "kubernetes" {
  schema  = "ROOT/schemas/kubernetes-3.1.0.json.gz"
  version = "3.1.0"
  kinds   = ["resource"]
  include = ["kubernetes_secret_v1", "kubernetes_service_v1"]
}

module "kubernetes_*" {
  many     = true
  defaults = { wait_for_service_account_token = false }
}
