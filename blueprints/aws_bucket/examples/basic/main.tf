terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "uploads" {
  source = "../.."

  bucket_prefix = "uploads-"
}

output "name" {
  value = module.uploads.name
}
