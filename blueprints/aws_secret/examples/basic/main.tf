terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# The value is put in outside Terraform.
module "api_token" {
  source = "../.."

  name_prefix = "shop/api-token-"
}

output "arn" {
  value = module.api_token.arn
}
