share    = ["tags", "description", "deletion_window_in_days"]
open     = ["data.aws_iam_policy_document.document"]
defaults = { "statements.resources" = ["*"] }

input "statements" {
  adds        = "document.statement"
  description = "Statements of the key's policy. Each is about this key."
}

input "policy" { description = "A policy that you have as JSON. The module's statements are added to it." }
input "enable_key_rotation" { description = "Whether KMS rotates the key. By default it does, if it can." }
input "aliases" { description = "Aliases, by their names without `alias/`: `{ orders = {} }`." }
input "replicas" { description = "Replicas, by region. They need `multi_region = true`." }
