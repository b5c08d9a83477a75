resource "aws_sns_topic" "this" {
  kms_master_key_id = var.create_key ? aws_kms_key.key[0].arn : var.kms_master_key_id

  # The policy names the topic's own ARN, so it is a resource of its own.
  policy = null
}

resource "aws_sns_topic_subscription" "subscriptions" {
  for_each  = var.subscriptions
  topic_arn = aws_sns_topic.this.arn
}

resource "aws_sns_topic_data_protection_policy" "data_protection" {
  count = var.data_protection == null ? 0 : 1
  arn   = aws_sns_topic.this.arn
}

data "aws_caller_identity" "current" {
  count = var.create_key ? 1 : 0
}

locals {
  account_arn = one([
    for caller in data.aws_caller_identity.current : replace(caller.arn, "/:(iam|sts)::(\\d+):.*/", ":iam::$2:root")
  ])

  # Alarms may publish without a statement, as they may to any topic of their account.
  publishing_services = distinct(flatten(["cloudwatch.amazonaws.com", [
    for statement in var.statements : [
      for principal in statement.principals : principal.identifiers if principal.type == "Service"
    ] if statement.effect != "Deny"
  ]]))
}

# The key that AWS manages for SNS will not do: no service may use it, so alarms and events would be lost.
resource "aws_kms_key" "key" {
  count = var.create_key ? 1 : 0

  policy = coalesce(var.key.policy, jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid       = "Account"
        Effect    = "Allow"
        Principal = { AWS = local.account_arn }
        Action    = "kms:*"
        Resource  = "*"
      },
      {
        Sid       = "Publishers"
        Effect    = "Allow"
        Principal = { Service = local.publishing_services }
        Action    = ["kms:GenerateDataKey*", "kms:Decrypt"]
        Resource  = "*"
        # IfExists, because EventBridge does not say which account it acts for.
        Condition = { StringEqualsIfExists = { "aws:SourceAccount" = data.aws_caller_identity.current[0].account_id } }
      },
    ]
  }))

  lifecycle {
    precondition {
      condition     = var.kms_master_key_id == null
      error_message = "To use the key in kms_master_key_id, set create_key = false."
    }
  }
}
