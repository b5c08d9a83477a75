# S3 always blocks public access to a directory bucket and encrypts it, and its endpoints take only TLS.
resource "aws_s3_directory_bucket" "this" {
  # S3 wants the zone in the name.
  bucket = "${var.name}--${var.zone_id}--x-s3"

  location {
    name = var.zone_id
  }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "encryption" {
  count  = var.encryption == null ? 0 : 1
  bucket = aws_s3_directory_bucket.this.bucket
}

resource "aws_s3_bucket_lifecycle_configuration" "lifecycle_rules" {
  count  = var.lifecycle_rules == null ? 0 : 1
  bucket = aws_s3_directory_bucket.this.bucket
}

resource "aws_s3_bucket_inventory" "inventories" {
  for_each = var.inventories
  bucket   = aws_s3_directory_bucket.this.bucket
  name     = coalesce(each.value.name, each.key)
}

resource "aws_s3_bucket_metric" "metrics" {
  for_each = var.metrics
  bucket   = aws_s3_directory_bucket.this.bucket
  name     = coalesce(each.value.name, each.key)
}

data "aws_iam_policy_document" "document" {
  count                   = length(var.statements) > 0 ? 1 : 0
  source_policy_documents = var.policy[*].json
}

resource "aws_s3_bucket_policy" "policy" {
  count  = length(var.statements) > 0 || var.policy != null ? 1 : 0
  bucket = aws_s3_directory_bucket.this.bucket
  policy = length(var.statements) > 0 ? data.aws_iam_policy_document.document[0].json : var.policy.json
}
