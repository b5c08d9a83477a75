terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "orders" {
  source = "../.."

  description = "Encrypts orders"
  aliases     = { orders = {} }
}

output "arn" {
  value = module.orders.arn
}
