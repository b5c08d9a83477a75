share = ["tags", "fifo_queue", "kms_master_key_id", "kms_data_key_reuse_period_seconds"]
open  = ["data.aws_iam_policy_document.document", "data.aws_iam_policy_document.dead_letter_document"]

require = ["policy.json", "dead_letter_policy.json"]

defaults = {
  sqs_managed_sse_enabled = true
  # A message keeps its age when it is moved, so the dead-letter queue keeps it for as long as SQS can.
  "dead_letter.message_retention_seconds" = 1209600
  "statements.resources"                  = ["*"]
  "dead_letter_statements.resources"      = ["*"]
}

input "statements" {
  from        = "document.statement"
  description = "Statements of the queue's policy. Each is about this queue, unless it names `resources`."
}

input "policy.json" {
  from        = "policy.policy"
  description = "A policy that you have as JSON. The module's statements are added to it."
}

input "dead_letter" { description = "A dead-letter queue, wired to this one. `{}` makes it." }
input "dead_letter_statements" { from = "dead_letter_document.statement" }
input "dead_letter_policy.json" { from = "dead_letter_policy.policy" }

input "redrive.queue_arn" {
  type        = string
  default     = null
  description = "A dead-letter queue that exists already."
}

input "sources.queue_arns" {
  type        = list(string)
  default     = []
  description = "The queues that may use this one as their dead-letter queue."
}
