locals {
  has_statements             = var.tls_only || length(var.statements) > 0
  has_dead_letter_statements = var.dead_letter != null && (var.tls_only || length(var.dead_letter_statements) > 0)

  # In a queue's policy, the resource "*" is that queue.
  tls_only = jsonencode({
    Statement = [{
      Sid       = "DenyInsecureTransport"
      Effect    = "Deny"
      Principal = "*"
      Action    = "sqs:*"
      Resource  = "*"
      Condition = { Bool = { "aws:SecureTransport" = "false" } }
    }]
  })
}

data "aws_iam_policy_document" "document" {
  count                   = local.has_statements ? 1 : 0
  source_policy_documents = compact(concat(var.policy[*].json, [var.tls_only ? local.tls_only : null]))
}

resource "aws_sqs_queue_policy" "policy" {
  count     = local.has_statements || var.policy != null ? 1 : 0
  queue_url = aws_sqs_queue.this.url
  policy    = local.has_statements ? data.aws_iam_policy_document.document[0].json : var.policy.json
}

data "aws_iam_policy_document" "dead_letter_document" {
  count                   = local.has_dead_letter_statements ? 1 : 0
  source_policy_documents = compact(concat(var.dead_letter_policy[*].json, [var.tls_only ? local.tls_only : null]))
}

resource "aws_sqs_queue_policy" "dead_letter_policy" {
  count     = local.has_dead_letter_statements || var.dead_letter_policy != null ? 1 : 0
  queue_url = aws_sqs_queue.dead_letter[0].url
  policy = (
    local.has_dead_letter_statements ? data.aws_iam_policy_document.dead_letter_document[0].json :
    var.dead_letter_policy.json
  )
}
