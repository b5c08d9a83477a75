terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "training" {
  source = "../.."

  name            = "training"
  zone_id         = "use1-az4"
  lifecycle_rules = { rule = [{ id = "expire", filter = [{ prefix = "tmp/" }], expiration = [{ days = 7 }] }] }
  tags            = { Team = "research" }

  statements = [{
    actions    = ["s3express:CreateSession"]
    resources  = [module.training.arn]
    principals = [{ type = "AWS", identifiers = ["arn:aws:iam::111122223333:root"] }]
  }]
}

output "name" {
  value = module.training.name
}
