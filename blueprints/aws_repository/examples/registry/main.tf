terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# The inputs that start with registry_ change every repository of the account in this region.
module "base" {
  source = "../.."

  name                 = "base"
  registry_caches      = { public = { upstream_registry_url = "public.ecr.aws" } }
  registry_replication = { rules = [{ destination = [{ region = "us-west-2", registry_id = module.base.registry_id }] }] }
  registry_scanning = {
    scan_type = "BASIC"
    rule      = [{ scan_frequency = "SCAN_ON_PUSH", repository_filter = [{ filter = "*", filter_type = "WILDCARD" }] }]
  }
  registry_policy = {
    policy = jsonencode({
      Version = "2012-10-17"
      Statement = [{
        Sid       = "BuildAccountReplicates"
        Effect    = "Allow"
        Principal = { AWS = "arn:aws:iam::111122223333:root" }
        Action    = "ecr:ReplicateImage"
        Resource  = module.base.arn
      }]
    })
  }
}

output "arn" {
  value = module.base.arn
}
