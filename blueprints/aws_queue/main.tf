resource "aws_sqs_queue" "this" {
  # SQS takes its own key or a KMS key, not both.
  sqs_managed_sse_enabled = var.kms_master_key_id == null ? var.sqs_managed_sse_enabled : null

  # These name the queue's own ARN or each other's, so they are the resources below.
  policy               = null
  redrive_policy       = null
  redrive_allow_policy = null
}

# It shares the queue's kind, key and tags: see blueprint.hcl.
resource "aws_sqs_queue" "dead_letter" {
  count = var.dead_letter == null ? 0 : 1

  # The name of a FIFO queue must end in .fifo.
  name = (
    var.dead_letter.name_prefix != null ? null :
    coalesce(var.dead_letter.name, replace(aws_sqs_queue.this.name, "/^(.+?)(\\.fifo)?$/", "$1-dlq$2"))
  )
  sqs_managed_sse_enabled = (
    var.kms_master_key_id != null || var.dead_letter.kms_master_key_id != null ? null :
    coalesce(var.dead_letter.sqs_managed_sse_enabled, var.sqs_managed_sse_enabled)
  )

  policy               = null
  redrive_policy       = null
  redrive_allow_policy = null
}

resource "aws_sqs_queue_redrive_policy" "redrive" {
  count     = var.dead_letter != null || var.redrive != null ? 1 : 0
  queue_url = aws_sqs_queue.this.url
  redrive_policy = try(var.redrive.redrive_policy, null) != null ? var.redrive.redrive_policy : jsonencode({
    deadLetterTargetArn = coalesce(try(var.redrive.queue_arn, null), one(aws_sqs_queue.dead_letter[*].arn))
    maxReceiveCount     = var.max_receives
  })
}

# No other queue may use this one's dead-letter queue.
resource "aws_sqs_queue_redrive_allow_policy" "dead_letter_sources" {
  count     = var.dead_letter != null && var.reserve_dead_letter ? 1 : 0
  queue_url = aws_sqs_queue.dead_letter[0].url
  redrive_allow_policy = coalesce(var.dead_letter_sources.redrive_allow_policy, jsonencode({
    redrivePermission = "byQueue"
    sourceQueueArns   = [aws_sqs_queue.this.arn]
  }))
}

# For a queue that is itself the dead-letter queue of others.
resource "aws_sqs_queue_redrive_allow_policy" "sources" {
  count     = var.sources == null ? 0 : 1
  queue_url = aws_sqs_queue.this.url
  redrive_allow_policy = coalesce(var.sources.redrive_allow_policy, jsonencode({
    redrivePermission = "byQueue"
    sourceQueueArns   = var.sources.queue_arns
  }))
}
