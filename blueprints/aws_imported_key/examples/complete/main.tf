terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

data "aws_caller_identity" "current" {}

module "contracts" {
  source = "../.."

  description             = "Encrypts contracts"
  deletion_window_in_days = 14
  multi_region            = true
  aliases                 = { contracts = {} }
  tags                    = { Team = "legal" }

  statements = [{
    sid        = "Account"
    actions    = ["kms:*"]
    principals = [{ type = "AWS", identifiers = ["arn:aws:iam::${data.aws_caller_identity.current.account_id}:root"] }]
  }]
}

output "arn" {
  value = module.contracts.arn
}
