# DynamoDB always encrypts.
resource "aws_dynamodb_table" "this" {
  point_in_time_recovery {}

  # A view type means nothing without a stream.
  stream_enabled = coalesce(var.stream_enabled, var.stream_view_type != null)
}

locals {
  has_statements = var.tls_only || length(var.statements) > 0

  tls_only = jsonencode({
    Statement = [{
      Sid       = "DenyInsecureTransport"
      Effect    = "Deny"
      Principal = "*"
      Action    = "dynamodb:*"
      Resource  = [aws_dynamodb_table.this.arn, "${aws_dynamodb_table.this.arn}/index/*"]
      # Services that act for you, such as backups, do not say whether they use TLS.
      Condition = { Bool = { "aws:SecureTransport" = "false", "aws:PrincipalIsAWSService" = "false" } }
    }]
  })
}

data "aws_iam_policy_document" "document" {
  count                   = local.has_statements ? 1 : 0
  source_policy_documents = compact(concat(var.policy[*].json, [var.tls_only ? local.tls_only : null]))
}

resource "aws_dynamodb_resource_policy" "policy" {
  count        = local.has_statements || var.policy != null ? 1 : 0
  resource_arn = aws_dynamodb_table.this.arn
  policy       = local.has_statements ? data.aws_iam_policy_document.document[0].json : var.policy.json
}

resource "aws_appautoscaling_target" "autoscaling" {
  for_each          = var.autoscaling
  service_namespace = "dynamodb"
  resource_id       = join("/index/", compact(["table/${aws_dynamodb_table.this.name}", each.value.index]))
  scalable_dimension = format(
    "dynamodb:%s:%sCapacityUnits", each.value.index == null ? "table" : "index", title(each.value.capacity),
  )
}

# DynamoDB scales only by tracking one of its own two metrics.
resource "aws_appautoscaling_policy" "scaling_policies" {
  for_each           = aws_appautoscaling_target.autoscaling
  name               = "${aws_dynamodb_table.this.name}-${each.key}"
  policy_type        = "TargetTrackingScaling"
  region             = each.value.region
  service_namespace  = each.value.service_namespace
  resource_id        = each.value.resource_id
  scalable_dimension = each.value.scalable_dimension

  target_tracking_scaling_policy_configuration {
    target_value       = var.autoscaling[each.key].target_percent
    scale_in_cooldown  = var.autoscaling[each.key].scale_in_cooldown
    scale_out_cooldown = var.autoscaling[each.key].scale_out_cooldown

    predefined_metric_specification {
      predefined_metric_type = "DynamoDB${title(var.autoscaling[each.key].capacity)}CapacityUtilization"
    }
  }
}
