resource "aws_lambda_function" "this" {
  role = var.create_role ? module.execution_role[0].arn : var.role

  # Without a hash, a new archive under the old name would not be deployed. One that the apply builds has none yet.
  source_code_hash = var.source_code_hash != null ? var.source_code_hash : try(filebase64sha256(var.filename), null)

  package_type = coalesce(var.package_type, var.image_uri == null ? "Zip" : "Image")
  layers       = length(var.own_layers) == 0 ? var.layers : concat(coalesce(var.layers, []), local.own_layer_arns)

  # Lambda checks the role's permissions for a network or a dead-letter queue as it makes the function.
  depends_on = [aws_iam_role_policy.runtime_access, aws_cloudwatch_log_group.logs]

  lifecycle {
    precondition {
      condition     = var.create_role == (var.role == null)
      error_message = "Set role together with create_role = false, or neither."
    }
  }
}

# Lambda would make this group itself, but keep its logs for ever and leave it behind.
resource "aws_cloudwatch_log_group" "logs" {
  count       = var.create_log_group ? 1 : 0
  name        = local.log_group
  name_prefix = null
}

resource "aws_lambda_layer_version" "own_layers" {
  for_each   = var.own_layers
  layer_name = coalesce(each.value.layer_name, each.key)
}

locals {
  log_group      = coalesce(one(var.logging_config[*].log_group), "/aws/lambda/${var.function_name}")
  own_layer_arns = [for layer in aws_lambda_layer_version.own_layers : layer.arn]
}

# An alias follows the newest published version, unless it names one.
resource "aws_lambda_alias" "aliases" {
  for_each         = var.aliases
  function_name    = aws_lambda_function.this.function_name
  name             = coalesce(each.value.name, each.key)
  function_version = coalesce(each.value.function_version, aws_lambda_function.this.version)
}

resource "aws_lambda_provisioned_concurrency_config" "provisioned_concurrency" {
  count         = var.provisioned_concurrency == null ? 0 : 1
  function_name = aws_lambda_function.this.function_name
  qualifier     = coalesce(var.provisioned_concurrency.qualifier, aws_lambda_function.this.version)
  depends_on    = [aws_lambda_alias.aliases]
}

# Sources that Lambda reads itself: queues and streams. It checks at once that the role may read them.
resource "aws_lambda_event_source_mapping" "event_sources" {
  for_each      = var.event_sources
  function_name = join(":", compact([aws_lambda_function.this.arn, each.value.qualifier]))
  depends_on    = [aws_lambda_alias.aliases, module.execution_role]
}

# Services and accounts that invoke the function.
resource "aws_lambda_permission" "invokers" {
  for_each      = var.invokers
  function_name = aws_lambda_function.this.function_name
  statement_id  = each.value.statement_id_prefix != null ? null : coalesce(each.value.statement_id, each.key)
  depends_on    = [aws_lambda_alias.aliases]

  lifecycle {
    # A new function of the same name starts with no permissions.
    replace_triggered_by = [aws_lambda_function.this.id]
  }
}

resource "aws_lambda_function_url" "url" {
  count         = var.url == null ? 0 : 1
  function_name = aws_lambda_function.this.function_name
  depends_on    = [aws_lambda_alias.aliases]
}

resource "aws_lambda_function_event_invoke_config" "async" {
  count         = var.async == null ? 0 : 1
  function_name = aws_lambda_function.this.function_name
  depends_on    = [aws_lambda_alias.aliases, module.execution_role]
}

resource "aws_lambda_function_recursion_config" "recursion" {
  count         = var.recursion == null ? 0 : 1
  function_name = aws_lambda_function.this.function_name
}
