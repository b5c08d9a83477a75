locals {
  has_statements = var.tls_only || length(var.statements) > 0

  tls_only = {
    Sid       = "DenyInsecureTransport"
    Effect    = "Deny"
    Principal = "*"
    Action    = "sns:Publish"
    Resource  = aws_sns_topic.this.arn
    Condition = { Bool = { "aws:SecureTransport" = "false" } }
  }

  # Any policy replaces the one with which SNS lets the account's alarms publish.
  alarms = {
    Sid       = "Alarms"
    Effect    = "Allow"
    Principal = { Service = "cloudwatch.amazonaws.com" }
    Action    = "sns:Publish"
    Resource  = aws_sns_topic.this.arn
    Condition = { StringEquals = { "aws:SourceAccount" = aws_sns_topic.this.owner } }
  }
}

data "aws_iam_policy_document" "document" {
  count = local.has_statements ? 1 : 0
  source_policy_documents = compact(concat(var.policy[*].json, [
    var.tls_only ? jsonencode({ Statement = [local.tls_only] }) : null,
    var.policy == null ? jsonencode({ Statement = [local.alarms] }) : null,
  ]))
}

resource "aws_sns_topic_policy" "policy" {
  count  = local.has_statements || var.policy != null ? 1 : 0
  arn    = aws_sns_topic.this.arn
  policy = local.has_statements ? data.aws_iam_policy_document.document[0].json : var.policy.json
}
