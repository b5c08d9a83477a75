open     = ["data.aws_iam_policy_document.document"]
require  = ["policy.json"]
defaults = { "lifecycle_rules.rule.status" = "Enabled" }
example  = { name = "scratch", zone_id = "use1-az4" }

input "statements" { from = "document.statement" }
input "policy.json" { from = "policy.policy" }
