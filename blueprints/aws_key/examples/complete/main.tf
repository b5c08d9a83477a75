terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_iam_role" "worker" {
  name_prefix = "worker-"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

data "aws_caller_identity" "current" {}

module "ledger" {
  source = "../.."

  description             = "Encrypts the ledger"
  deletion_window_in_days = 14
  multi_region            = true
  aliases                 = { ledger = {} }
  administrators          = [data.aws_caller_identity.current.arn]
  users                   = [aws_iam_role.worker.arn]
  tags                    = { Team = "finance" }

  statements = [{
    sid        = "Logs"
    actions    = ["kms:Encrypt", "kms:Decrypt", "kms:GenerateDataKey*"]
    principals = [{ type = "Service", identifiers = ["logs.amazonaws.com"] }]
    condition = [{
      test     = "ArnLike"
      variable = "kms:EncryptionContext:aws:logs:arn"
      values   = ["arn:aws:logs:*:${data.aws_caller_identity.current.account_id}:log-group:*"]
    }]
  }]

  grants = {
    worker = {
      grantee_principal = aws_iam_role.worker.arn
      operations        = ["Decrypt"]
      constraints       = [{ encryption_context_equals = { Department = "Finance" } }]
    }
  }
}

output "arn" {
  value = module.ledger.arn
}
