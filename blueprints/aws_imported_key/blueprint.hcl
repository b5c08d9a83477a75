share    = ["tags", "description", "deletion_window_in_days", "key_material_base64", "valid_to"]
open     = ["data.aws_iam_policy_document.document"]
defaults = { "statements.resources" = ["*"] }

input "statements" {
  from        = "document.statement"
  description = "The key's policy. One statement must let you manage the key, or KMS refuses it."
}
