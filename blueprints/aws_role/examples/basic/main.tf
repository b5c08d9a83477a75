terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "worker" {
  source = "../.."

  name             = "worker"
  trusted_services = ["ecs-tasks.amazonaws.com"]
  statements       = [{ actions = ["s3:GetObject"], resources = ["arn:aws:s3:::reports/*"] }]
}

output "name" {
  value = module.worker.name
}
