share = ["tags"]
open  = ["data.aws_iam_policy_document.document"]

require = ["policy.json"]

defaults = {
  "key.description"         = "Encrypts an SNS topic"
  "key.enable_key_rotation" = true
  "statements.resources"    = ["*"]
}

input "statements" {
  from        = "document.statement"
  description = "Statements of the topic's policy, each with a `sid` of its own. The services that they allow may use the key."
}

input "policy.json" {
  from        = "policy.policy"
  description = "A policy that you have as JSON. The module's statements are added to it."
}
