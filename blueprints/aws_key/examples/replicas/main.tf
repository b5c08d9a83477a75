terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "backups" {
  source = "../.."

  description  = "Encrypts backups in two regions"
  multi_region = true
  replicas     = { us-west-2 = {} }
  aliases = {
    backups = {}
    west    = { name = "alias/backups", region = "us-west-2" }
  }
}

output "arn" {
  value = module.backups.arn
}
