terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# The ARN stands for a rotation function of your own.
module "signing_key" {
  source = "../.."

  name_prefix = "shop/signing-key-"
  rotation = {
    rotation_lambda_arn = "arn:aws:lambda:us-east-1:111122223333:function:rotate"
    rotation_rules      = { automatically_after_days = 30 }
  }
}

output "arn" {
  value = module.signing_key.arn
}
