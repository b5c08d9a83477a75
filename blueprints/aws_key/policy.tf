locals {
  has_statements = length(var.administrators) > 0 || length(var.users) > 0 || length(var.statements) > 0

  # Administrators cannot use the key, and users cannot change it.
  roles = {
    Account = {
      # Without this statement IAM policies have no say, and the key is lost with its last administrator.
      principals = [
        for caller in data.aws_caller_identity.current : replace(caller.arn, "/:(iam|sts)::(\\d+):.*/", ":iam::$2:root")
      ]
      actions = ["kms:*"]
    }
    Administrators = {
      principals = var.administrators
      actions = [
        "kms:CancelKeyDeletion", "kms:Create*", "kms:Delete*", "kms:Describe*", "kms:Disable*", "kms:Enable*",
        "kms:Get*", "kms:List*", "kms:Put*", "kms:ReplicateKey", "kms:Revoke*", "kms:RotateKeyOnDemand",
        "kms:ScheduleKeyDeletion", "kms:TagResource", "kms:UntagResource", "kms:Update*",
      ]
    }
    Users = {
      principals = var.users
      actions = [
        "kms:Decrypt", "kms:DeriveSharedSecret", "kms:DescribeKey", "kms:Encrypt", "kms:GenerateDataKey*",
        "kms:GenerateMac", "kms:GetPublicKey", "kms:ReEncrypt*", "kms:Sign", "kms:Verify", "kms:VerifyMac",
      ]
    }
  }
}

data "aws_caller_identity" "current" {
  count = local.has_statements && var.account_access ? 1 : 0
}

data "aws_iam_policy_document" "document" {
  count                   = local.has_statements ? 1 : 0
  source_policy_documents = compact([var.policy])

  dynamic "statement" {
    for_each = { for sid, role in local.roles : sid => role if length(role.principals) > 0 }
    content {
      sid       = statement.key
      actions   = statement.value.actions
      resources = ["*"]
      principals {
        type        = "AWS"
        identifiers = statement.value.principals
      }
    }
  }

  # Services such as EBS and RDS use a key through a grant, which they make in the user's name.
  dynamic "statement" {
    for_each = length(var.users) > 0 ? ["GrantsForServices"] : []
    content {
      sid       = statement.value
      actions   = ["kms:CreateGrant", "kms:ListGrants", "kms:RevokeGrant"]
      resources = ["*"]
      principals {
        type        = "AWS"
        identifiers = var.users
      }
      condition {
        test     = "Bool"
        variable = "kms:GrantIsForAWSResource"
        values   = ["true"]
      }
    }
  }
}
