module "execution_role" {
  source = "../aws_role"
  count  = var.create_role ? 1 : 0

  # A role's name holds in every region, so AWS adds a suffix. The prefix can have 38 characters.
  name_prefix = var.execution_role.name != null ? null : coalesce(
    var.execution_role.name_prefix, "${substr(var.function_name, 0, 37)}-",
  )
}

locals {
  # What Lambda needs of a source or a destination, by the service in its ARN.
  read_actions = {
    sqs      = ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"]
    dynamodb = ["dynamodb:DescribeStream", "dynamodb:GetRecords", "dynamodb:GetShardIterator"]
    kinesis = [
      "kinesis:DescribeStream", "kinesis:DescribeStreamSummary", "kinesis:GetRecords", "kinesis:GetShardIterator",
      "kinesis:ListShards", "kinesis:SubscribeToShard",
    ]
  }
  log_actions = ["logs:CreateLogStream", "logs:PutLogEvents"]
  send_actions = {
    sqs    = ["sqs:SendMessage"]
    sns    = ["sns:Publish"]
    lambda = ["lambda:InvokeFunction"]
    events = ["events:PutEvents"]
  }

  sources = compact([for source in var.event_sources : source.event_source_arn])
  destinations = compact(flatten([
    var.dead_letter_config[*].target_arn,
    try(var.async.destination_config.on_failure.destination, null),
    try(var.async.destination_config.on_success.destination, null),
    [for source in var.event_sources : try(source.destination_config.on_failure.destination_arn, null)],
  ]))

  runtime_access = concat(
    [{
      Action   = var.create_log_group ? local.log_actions : concat(local.log_actions, ["logs:CreateLogGroup"])
      Resource = "arn:*:logs:*:*:log-group:${local.log_group}:*"
    }],
    [for arn in local.sources : { Action = lookup(local.read_actions, split(":", arn)[2], []), Resource = arn }],
    [for arn in local.destinations : { Action = lookup(local.send_actions, split(":", arn)[2], []), Resource = arn }],
    [for _ in var.tracing_config[*] : {
      Action   = ["xray:PutTraceSegments", "xray:PutTelemetryRecords"]
      Resource = "*"
    }],
    [for _ in var.vpc_config[*] : {
      Action = [
        "ec2:AssignPrivateIpAddresses", "ec2:CreateNetworkInterface", "ec2:DeleteNetworkInterface",
        "ec2:DescribeNetworkInterfaces", "ec2:DescribeSubnets", "ec2:UnassignPrivateIpAddresses",
      ]
      Resource = "*"
    }],
  )
}

# The role gets only what the function's own settings need. What the code needs goes into statements.
resource "aws_iam_role_policy" "runtime_access" {
  count       = var.create_role ? 1 : 0
  role        = module.execution_role[0].name
  name        = "runtime"
  name_prefix = null
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [for access in local.runtime_access : merge(access, { Effect = "Allow" }) if length(access.Action) > 0]
  })
}
