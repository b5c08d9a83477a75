terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_kms_key" "reports" {
  enable_key_rotation = true
}

module "logs" {
  source = "../.."

  bucket_prefix = "logs-"
  log_services  = ["logging.s3.amazonaws.com"]

  # So that the example can be destroyed once logs have arrived. Leave this out to keep them.
  force_destroy = true
}

module "reports" {
  source = "../.."

  bucket_prefix = "reports-"
  kms_key_id    = aws_kms_key.reports.arn
  versioning    = {}
  ownership     = { object_ownership = "BucketOwnerEnforced" }
  logging       = { target_bucket = module.logs.log_destination, target_prefix = "reports/" }
  tags          = { Team = "data" }

  statements = [{
    sid        = "AuditorsRead"
    actions    = ["s3:GetObject"]
    resources  = ["${module.reports.arn}/*"]
    principals = [{ type = "AWS", identifiers = ["arn:aws:iam::111122223333:root"] }]
  }]

  lifecycle_rules = {
    rule = [{
      id                            = "archive"
      filter                        = [{ prefix = "daily/" }]
      transition                    = [{ days = 90, storage_class = "GLACIER" }]
      noncurrent_version_expiration = [{ noncurrent_days = 30 }]
    }]
  }

  cors = {
    cors_rule = [{ allowed_methods = ["GET"], allowed_origins = ["https://reports.example.com"] }]
  }
}

output "name" {
  value = module.reports.name
}
