terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_sqs_queue" "audit" {
  name                    = "deployments-audit"
  sqs_managed_sse_enabled = true
}

resource "aws_sqs_queue_policy" "audit" {
  queue_url = aws_sqs_queue.audit.url
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "sns.amazonaws.com" }
      Action    = "sqs:SendMessage"
      Resource  = aws_sqs_queue.audit.arn
      Condition = { ArnEquals = { "aws:SourceArn" = module.deployments.arn } }
    }]
  })
}

module "deployments" {
  source = "../.."

  name         = "deployments"
  display_name = "Deployments"
  key          = { deletion_window_in_days = 7 }
  tags         = { Team = "platform" }

  # This also lets EventBridge use the topic's key.
  statements = [{
    sid        = "EventsPublish"
    actions    = ["sns:Publish"]
    principals = [{ type = "Service", identifiers = ["events.amazonaws.com"] }]
  }]

  subscriptions = {
    audit = {
      protocol             = "sqs"
      endpoint             = aws_sqs_queue.audit.arn
      raw_message_delivery = true
      filter_policy        = jsonencode({ stage = ["production"] })
    }
  }
}

output "arn" {
  value = module.deployments.arn
}
