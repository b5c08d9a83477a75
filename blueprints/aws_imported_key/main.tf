# Terraform keeps key_material_base64 in the state. Leave it out, and import the material yourself, to avoid that.
resource "aws_kms_external_key" "this" {
  policy = length(var.statements) > 0 ? data.aws_iam_policy_document.document[0].json : var.policy
}

data "aws_iam_policy_document" "document" {
  count                   = length(var.statements) > 0 ? 1 : 0
  source_policy_documents = compact([var.policy])
}

# A multi-region key has the same id everywhere, so an alias or a grant with a replica's region is the replica's.
resource "aws_kms_alias" "aliases" {
  for_each      = var.aliases
  target_key_id = aws_kms_external_key.this.id
  name          = each.value.name_prefix != null ? null : coalesce(each.value.name, "alias/${each.key}")
  depends_on    = [aws_kms_replica_external_key.replicas]
}

resource "aws_kms_grant" "grants" {
  for_each   = var.grants
  key_id     = aws_kms_external_key.this.id
  name       = coalesce(each.value.name, each.key)
  depends_on = [aws_kms_replica_external_key.replicas]
}

# KMS copies neither the material nor the policy to a replica.
resource "aws_kms_replica_external_key" "replicas" {
  for_each        = var.replicas
  primary_key_arn = aws_kms_external_key.this.arn
  region          = coalesce(each.value.region, each.key)
  policy          = coalesce(each.value.policy, aws_kms_external_key.this.policy)
}
