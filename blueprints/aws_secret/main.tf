# Secrets Manager always encrypts, and takes only TLS.
resource "aws_secretsmanager_secret" "this" {
  # Only the resource below can refuse a public policy.
  policy = null

  lifecycle {
    precondition {
      condition     = var.value != null || var.secret_string_wo == null
      error_message = "To write secret_string_wo, set value = { secret_string_wo_version = 1 } too."
    }
  }
}

# With secret_string_wo, the value is in neither the plan nor the state.
resource "aws_secretsmanager_secret_version" "value" {
  count     = var.value == null ? 0 : 1
  secret_id = aws_secretsmanager_secret.this.id
}

# The first rotation starts at once, and needs a value to start from.
resource "aws_secretsmanager_secret_rotation" "rotation" {
  count      = var.rotation == null ? 0 : 1
  secret_id  = aws_secretsmanager_secret.this.id
  depends_on = [aws_secretsmanager_secret_version.value]
}

data "aws_iam_policy_document" "document" {
  count                   = length(var.statements) > 0 ? 1 : 0
  source_policy_documents = var.policy[*].json
}

resource "aws_secretsmanager_secret_policy" "policy" {
  count      = length(var.statements) > 0 || var.policy != null ? 1 : 0
  secret_arn = aws_secretsmanager_secret.this.arn
  policy     = length(var.statements) > 0 ? data.aws_iam_policy_document.document[0].json : var.policy.json
}
