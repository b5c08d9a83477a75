terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "shop" {
  source = "../.."

  name = "shop"
}

output "url" {
  value = module.shop.repository_url
}
