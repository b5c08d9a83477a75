locals {
  has_statements = var.tls_only || length(var.log_services) > 0 || length(var.statements) > 0

  # A service checks the bucket before it writes to it.
  log_access = flatten([
    for service in var.log_services : [
      for path, actions in { "/*" = ["s3:PutObject"], "" = ["s3:GetBucketAcl", "s3:ListBucket"] } :
      { service = service, is_s3 = service == "logging.s3.amazonaws.com", path = path, actions = actions }
    ]
  ])
}

data "aws_caller_identity" "current" {
  count = length(var.log_services) > 0 ? 1 : 0
}

data "aws_iam_policy_document" "document" {
  count                   = local.has_statements ? 1 : 0
  source_policy_documents = var.policy[*].json

  dynamic "statement" {
    for_each = local.log_access
    content {
      actions   = statement.value.actions
      resources = ["${aws_s3_bucket.this.arn}${statement.value.path}"]
      principals {
        type        = "Service"
        identifiers = [statement.value.service]
      }
      # Without this, any account could send its logs here. A bucket's ARN names no account, so S3 needs another key.
      condition {
        test     = statement.value.is_s3 ? "StringEquals" : "ArnLike"
        variable = statement.value.is_s3 ? "aws:SourceAccount" : "aws:SourceArn"
        values = [
          format(statement.value.is_s3 ? "%s" : "arn:*:*:*:%s:*", data.aws_caller_identity.current[0].account_id),
        ]
      }
    }
  }

  dynamic "statement" {
    for_each = var.tls_only ? ["DenyInsecureTransport"] : []
    content {
      sid       = statement.value
      effect    = "Deny"
      actions   = ["s3:*"]
      resources = [aws_s3_bucket.this.arn, "${aws_s3_bucket.this.arn}/*"]
      principals {
        type        = "*"
        identifiers = ["*"]
      }
      condition {
        test     = "Bool"
        variable = "aws:SecureTransport"
        values   = ["false"]
      }
    }
  }
}

# S3 checks a policy against the public access block, and refuses two changes of access at once.
resource "aws_s3_bucket_policy" "policy" {
  count      = local.has_statements || var.policy != null ? 1 : 0
  bucket     = aws_s3_bucket.this.id
  policy     = local.has_statements ? data.aws_iam_policy_document.document[0].json : var.policy.json
  depends_on = [aws_s3_bucket_public_access_block.public_access]
}
