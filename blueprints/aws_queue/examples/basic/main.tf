terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "orders" {
  source = "../.."

  name        = "orders"
  dead_letter = {}
}

output "url" {
  value = module.orders.url
}
