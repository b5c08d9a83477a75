terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# This bucket is public, and its website endpoint has no TLS. For most sites, put CloudFront before a private bucket.
module "site" {
  source = "../.."

  bucket_prefix  = "site-"
  website        = { index_document = { suffix = "index.html" } }
  tls_only       = false
  public_access  = { block_public_policy = false, restrict_public_buckets = false }
  ownership      = { object_ownership = "BucketOwnerPreferred" }
  access_control = { acl = "private" }

  statements = [{
    actions    = ["s3:GetObject"]
    resources  = ["${module.site.arn}/*"]
    principals = [{ type = "*", identifiers = ["*"] }]
  }]
}

output "name" {
  value = module.site.name
}
