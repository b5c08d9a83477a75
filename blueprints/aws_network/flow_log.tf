locals {
  # With no destination of the caller's, the module makes a log group and a role that can write to it.
  logs_here = var.flow_log == null ? false : var.flow_log.log_destination_type == null
}

resource "aws_flow_log" "flow_log" {
  count           = var.flow_log == null ? 0 : 1
  vpc_id          = aws_vpc.this.id
  log_destination = local.logs_here ? aws_cloudwatch_log_group.flow_log_group[0].arn : var.flow_log.log_destination
  iam_role_arn    = local.logs_here ? module.flow_log_role[0].arn : var.flow_log.iam_role_arn

  lifecycle {
    precondition {
      condition     = !local.logs_here || var.flow_log.log_destination == null
      error_message = "With a log_destination of your own, set log_destination_type too."
    }
  }
}

resource "aws_cloudwatch_log_group" "flow_log_group" {
  count = local.logs_here ? 1 : 0
  name = (
    var.flow_log_group.name_prefix != null ? null :
    coalesce(var.flow_log_group.name, "/aws/vpc-flow-log/${aws_vpc.this.id}")
  )
}

module "flow_log_role" {
  source = "../aws_role"
  count  = local.logs_here ? 1 : 0

  name_prefix = var.flow_log_role.name != null ? null : coalesce(var.flow_log_role.name_prefix, "vpc-flow-log-")
  trust_statements = [{
    actions    = ["sts:AssumeRole"]
    principals = [{ type = "Service", identifiers = ["vpc-flow-logs.amazonaws.com"] }]
    condition  = [{ test = "StringEquals", variable = "aws:SourceAccount", values = [aws_vpc.this.owner_id] }]
  }]
  statements = [{
    actions   = ["logs:CreateLogStream", "logs:DescribeLogGroups", "logs:DescribeLogStreams", "logs:PutLogEvents"]
    resources = ["${aws_cloudwatch_log_group.flow_log_group[0].arn}:*"]
  }]
}
