share   = ["tags"]
open    = ["data.aws_iam_policy_document.document"]
require = ["policy.json"]
example = { hash_key = "id", attribute = [{ name = "id", type = "S" }] }

# DynamoDB refuses these kinds of scaling.
hide = [
  "scaling_policies.predictive_scaling_policy_configuration",
  "scaling_policies.step_scaling_policy_configuration",
  "scaling_policies.target_tracking_scaling_policy_configuration.customized_metric_specification",
]

defaults = {
  billing_mode                     = "PAY_PER_REQUEST"
  "point_in_time_recovery.enabled" = true
}

input "statements" {
  from        = "document.statement"
  description = "Statements of the table's policy. They can read this module's `arn` output."
}

input "policy.json" {
  from        = "policy.policy"
  description = "A policy that you have as JSON. The module's statements are added to it."
}

input "autoscaling.capacity" {
  type        = string
  description = "What is scaled: `read` or `write`."
}

input "autoscaling.index" {
  type        = string
  default     = null
  description = "The global index that is scaled, in place of the table."
}

input "autoscaling.target_percent" {
  type    = number
  default = 70
}

input "autoscaling.scale_in_cooldown" {
  type    = number
  default = null
}

input "autoscaling.scale_out_cooldown" {
  type    = number
  default = null
}
