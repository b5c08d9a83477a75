terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# The key cannot be used until its material is imported, outside Terraform.
module "archive" {
  source = "../.."

  description = "Encrypts the archive"
  aliases     = { archive = {} }
}

output "arn" {
  value = module.archive.arn
}
