terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "scratch" {
  source = "../.."

  name    = "scratch"
  zone_id = "use1-az4"
}

output "name" {
  value = module.scratch.name
}
