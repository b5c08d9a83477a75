resource "sky_service" "this" {}
module "worker" {
  source = "../worker"
  count  = var.worker == null ? 0 : 1
}
