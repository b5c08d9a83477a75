open     = ["data.aws_iam_policy_document.document"]
require  = ["policy.json"]
defaults = { "statements.resources" = ["*"] }

input "statements" {
  from        = "document.statement"
  description = "Statements of the secret's policy. Each is about this secret."
}

input "policy.json" {
  from        = "policy.policy"
  description = "A policy that you have as JSON. The module's statements are added to it."
}

input "block_public_policy" {
  from        = "policy.block_public_policy"
  default     = true
  description = "Whether AWS refuses a policy that would open the secret to everyone."
}

input "secret_string_wo" {
  from        = "value.secret_string_wo"
  description = "The value, kept out of the state. It is written whenever `value.secret_string_wo_version` changes."
}
