# A new bucket is private, and its owner owns every object. Each setting below is a resource of its own in S3.
resource "aws_s3_bucket" "this" {}

# A new bucket has this block already. Managing it means that a plan shows when somebody lifts it.
resource "aws_s3_bucket_public_access_block" "public_access" {
  count  = var.manage_public_access ? 1 : 0
  bucket = aws_s3_bucket.this.id
}

locals {
  # Website visitors cannot use a KMS key, load balancers cannot write with one, and replication skips such
  # objects unless it is told otherwise.
  needs_s3_key = var.website != null || var.replication != null || length(var.log_services) > 0
  algorithm    = coalesce(var.sse_algorithm, local.needs_s3_key && var.kms_key_id == null ? "AES256" : "aws:kms")
}

# The default key is the one that AWS manages. A key made here could be destroyed while objects still need it.
resource "aws_s3_bucket_server_side_encryption_configuration" "encryption" {
  count  = var.manage_encryption ? 1 : 0
  bucket = aws_s3_bucket.this.id

  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm     = local.algorithm
      kms_master_key_id = local.algorithm == "AES256" ? var.kms_key_id : coalesce(var.kms_key_id, "alias/aws/s3")
    }
  }
}

resource "aws_s3_bucket_versioning" "versioning" {
  count  = var.versioning == null ? 0 : 1
  bucket = aws_s3_bucket.this.id

  versioning_configuration {}
}

# S3 refuses two changes of access at once.
resource "aws_s3_bucket_ownership_controls" "ownership" {
  count      = var.ownership == null ? 0 : 1
  bucket     = aws_s3_bucket.this.id
  depends_on = [aws_s3_bucket_policy.policy, aws_s3_bucket_public_access_block.public_access]

  rule {}
}

# S3 refuses an ACL until the ownership setting and the public access block allow it.
resource "aws_s3_bucket_acl" "access_control" {
  count      = var.access_control == null ? 0 : 1
  bucket     = aws_s3_bucket.this.id
  depends_on = [aws_s3_bucket_ownership_controls.ownership, aws_s3_bucket_public_access_block.public_access]
}

# Rules for old versions, object lock and replication all need versioning to be on first.
# Replication comes before the rules, so that nothing expires that should have been copied.
resource "aws_s3_bucket_lifecycle_configuration" "lifecycle_rules" {
  count      = var.lifecycle_rules == null ? 0 : 1
  bucket     = aws_s3_bucket.this.id
  depends_on = [aws_s3_bucket_versioning.versioning, aws_s3_bucket_replication_configuration.replication]
}

resource "aws_s3_bucket_object_lock_configuration" "object_lock" {
  count      = var.object_lock == null ? 0 : 1
  bucket     = aws_s3_bucket.this.id
  depends_on = [aws_s3_bucket_versioning.versioning]
}

resource "aws_s3_bucket_replication_configuration" "replication" {
  count      = var.replication == null ? 0 : 1
  bucket     = aws_s3_bucket.this.id
  depends_on = [aws_s3_bucket_versioning.versioning]
}

# A bucket has at most one of each of these. Each is made when its input is set.
resource "aws_s3_bucket_abac" "abac" {
  count  = var.abac == null ? 0 : 1
  bucket = aws_s3_bucket.this.id
}

resource "aws_s3_bucket_accelerate_configuration" "acceleration" {
  count  = var.acceleration == null ? 0 : 1
  bucket = aws_s3_bucket.this.id
}

resource "aws_s3_bucket_cors_configuration" "cors" {
  count  = var.cors == null ? 0 : 1
  bucket = aws_s3_bucket.this.id
}

resource "aws_s3_bucket_logging" "logging" {
  count  = var.logging == null ? 0 : 1
  bucket = aws_s3_bucket.this.id
}

resource "aws_s3_bucket_metadata_configuration" "metadata" {
  count  = var.metadata == null ? 0 : 1
  bucket = aws_s3_bucket.this.id
}

resource "aws_s3_bucket_notification" "notification" {
  count  = var.notification == null ? 0 : 1
  bucket = aws_s3_bucket.this.id
}

resource "aws_s3_bucket_request_payment_configuration" "request_payment" {
  count  = var.request_payment == null ? 0 : 1
  bucket = aws_s3_bucket.this.id
}

resource "aws_s3_bucket_website_configuration" "website" {
  count  = var.website == null ? 0 : 1
  bucket = aws_s3_bucket.this.id

  lifecycle {
    precondition {
      condition     = !var.tls_only
      error_message = "A website endpoint has no TLS, so the policy would deny every visitor. Set tls_only = false."
    }
  }
}

# A bucket can have many of these. An entry's key is its name, unless it gives one.
resource "aws_s3_bucket_analytics_configuration" "analytics" {
  for_each = var.analytics
  bucket   = aws_s3_bucket.this.id
  name     = coalesce(each.value.name, each.key)
}

resource "aws_s3_bucket_intelligent_tiering_configuration" "intelligent_tiering" {
  for_each = var.intelligent_tiering
  bucket   = aws_s3_bucket.this.id
  name     = coalesce(each.value.name, each.key)
}

resource "aws_s3_bucket_inventory" "inventories" {
  for_each = var.inventories
  bucket   = aws_s3_bucket.this.id
  name     = coalesce(each.value.name, each.key)
}

resource "aws_s3_bucket_metric" "metrics" {
  for_each = var.metrics
  bucket   = aws_s3_bucket.this.id
  name     = coalesce(each.value.name, each.key)
}
