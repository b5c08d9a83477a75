terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "password" {
  description = "Replace the default, for example with TF_VAR_password."
  type        = string
  default     = "change-me"
  ephemeral   = true
}

resource "aws_kms_key" "secrets" {
  enable_key_rotation = true
}

module "database" {
  source = "../.."

  name_prefix = "shop/database-"
  kms_key_id  = aws_kms_key.secrets.arn
  tags        = { Team = "shop" }

  # Raise the version to write a new password.
  secret_string_wo = jsonencode({ username = "shop", password = var.password })
  value            = { secret_string_wo_version = 1 }

  statements = [{
    sid        = "OperationsRead"
    actions    = ["secretsmanager:GetSecretValue"]
    principals = [{ type = "AWS", identifiers = ["arn:aws:iam::111122223333:root"] }]
  }]
}

output "arn" {
  value = module.database.arn
}
