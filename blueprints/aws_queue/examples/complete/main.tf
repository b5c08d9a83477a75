terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_kms_key" "payments" {
  enable_key_rotation = true
}

module "payments" {
  source = "../.."

  name                       = "payments.fifo"
  fifo_queue                 = true
  kms_master_key_id          = aws_kms_key.payments.arn
  visibility_timeout_seconds = 120
  dead_letter                = { visibility_timeout_seconds = 30 }
  max_receives               = 3
  tags                       = { Team = "payments" }

  statements = [{
    sid        = "PartnerSends"
    actions    = ["sqs:SendMessage"]
    principals = [{ type = "AWS", identifiers = ["arn:aws:iam::111122223333:root"] }]
  }]
}

# Several queues can also share one dead-letter queue.
module "failures" {
  source = "../.."

  name    = "failures"
  sources = { queue_arns = [module.emails.arn] }
}

module "emails" {
  source = "../.."

  name    = "emails"
  redrive = { queue_arn = module.failures.arn }
}

output "url" {
  value = module.payments.url
}
