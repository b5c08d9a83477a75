open    = ["data.aws_iam_policy_document.document"]
require = ["policy.json"]

defaults = {
  "public_access.block_public_acls"       = true
  "public_access.block_public_policy"     = true
  "public_access.ignore_public_acls"      = true
  "public_access.restrict_public_buckets" = true
  # One KMS request for many objects, and not one for each.
  "encryption.rule.bucket_key_enabled" = true
}

input "statements" {
  adds        = "document.statement"
  description = "Statements of the bucket's policy. They can read this module's `arn` output."
}

input "policy.json" {
  from        = "policy.policy"
  description = "A policy that you have as JSON. The module's statements are added to it."
}

input "kms_key_id" {
  from        = "encryption.rule.apply_server_side_encryption_by_default.kms_master_key_id"
  description = "The ARN of your own KMS key. Readers in other accounts and CloudFront need one, or `AES256`."
}

input "sse_algorithm" {
  from        = "encryption.rule.apply_server_side_encryption_by_default.sse_algorithm"
  description = "`aws:kms` by default; `AES256` for a bucket with `website`, `replication` or `log_services` and no key."
}

input "versioning.status" {
  from    = "versioning.versioning_configuration.status"
  default = "Enabled"
}

input "versioning.mfa_delete" { from = "versioning.versioning_configuration.mfa_delete" }
input "ownership.object_ownership" { from = "ownership.rule.object_ownership" }
input "lifecycle_rules.rule.status" { default = "Enabled" }
