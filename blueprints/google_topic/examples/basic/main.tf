terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

module "orders" {
  source = "../.."

  name          = "orders"
  subscriptions = { billing = {} }
}

output "id" {
  value = module.orders.id
}
