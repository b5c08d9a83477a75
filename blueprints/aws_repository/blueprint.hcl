share   = ["tags"]
open    = ["data.aws_iam_policy_document.document", "data.aws_ecr_lifecycle_policy_document.rules"]
require = ["policy.json", "lifecycle_policy.json"]

# A tag that cannot move always deploys the image that was tested.
defaults = { image_tag_mutability = "IMMUTABLE" }

input "scan_on_push" {
  from    = "image_scanning_configuration.scan_on_push"
  default = true
}

input "statements" {
  adds        = "document.statement"
  description = "Statements of the repository's policy. They name no `resources`."
}

input "policy.json" {
  from        = "policy.policy"
  description = "A policy that you have as JSON. The module's statements are added to it."
}

input "lifecycle_rules" {
  from        = "rules.rule"
  description = "Rules that expire or archive images."
}

input "lifecycle_policy.json" { from = "lifecycle_policy.policy" }
input "registry_replication.rules" { from = "registry_replication.replication_configuration.rule" }
