terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_sqs_queue" "jobs" {
  name                    = "worker-jobs"
  sqs_managed_sse_enabled = true
}

resource "aws_sqs_queue" "failures" {
  name                    = "worker-failures"
  sqs_managed_sse_enabled = true
}

module "worker" {
  source = "../.."

  function_name  = "worker"
  runtime        = "python3.13"
  handler        = "index.handler"
  filename       = "${path.module}/worker.zip"
  memory_size    = 256
  timeout        = 20
  environment    = { variables = { STAGE = "production" } }
  tracing_config = { mode = "Active" }
  log_days       = 14
  publish        = true
  aliases        = { live = {} }
  url            = {}
  tags           = { Team = "shop" }

  # The role is given access to both queues.
  event_sources = { jobs = { event_source_arn = aws_sqs_queue.jobs.arn, batch_size = 5 } }
  async         = { destination_config = { on_failure = { destination = aws_sqs_queue.failures.arn } } }

  invokers = {
    uploads = { principal = "s3.amazonaws.com", source_arn = "arn:aws:s3:::uploads", source_account = "111122223333" }
  }

  statements = [{ actions = ["s3:GetObject"], resources = ["arn:aws:s3:::uploads/*"] }]
}

output "name" {
  value = module.worker.name
}
