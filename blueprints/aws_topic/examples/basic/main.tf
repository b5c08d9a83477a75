terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "alerts" {
  source = "../.."

  name = "alerts"
}

output "arn" {
  value = module.alerts.arn
}
