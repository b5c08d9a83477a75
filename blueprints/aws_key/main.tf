locals {
  # KMS rotates only symmetric keys whose material it holds itself.
  can_rotate = (
    coalesce(var.customer_master_key_spec, "SYMMETRIC_DEFAULT") == "SYMMETRIC_DEFAULT" &&
    var.custom_key_store_id == null
  )
}

resource "aws_kms_key" "this" {
  enable_key_rotation = coalesce(var.enable_key_rotation, local.can_rotate)

  # With no policy, KMS leaves access to the account's IAM policies.
  policy = local.has_statements ? data.aws_iam_policy_document.document[0].json : var.policy
}

# A multi-region key has the same id everywhere, so an alias or a grant with a replica's region is the replica's.
resource "aws_kms_alias" "aliases" {
  for_each      = var.aliases
  target_key_id = aws_kms_key.this.key_id
  name          = each.value.name_prefix != null ? null : coalesce(each.value.name, "alias/${each.key}")
  depends_on    = [aws_kms_replica_key.replicas]
}

resource "aws_kms_grant" "grants" {
  for_each   = var.grants
  key_id     = aws_kms_key.this.key_id
  name       = coalesce(each.value.name, each.key)
  depends_on = [aws_kms_replica_key.replicas]
}

# KMS copies the key material to a replica, and not the policy.
resource "aws_kms_replica_key" "replicas" {
  for_each        = var.replicas
  primary_key_arn = aws_kms_key.this.arn
  region          = coalesce(each.value.region, each.key)
  policy          = coalesce(each.value.policy, aws_kms_key.this.policy)
}
