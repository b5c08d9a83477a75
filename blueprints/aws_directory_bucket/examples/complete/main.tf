terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "training" {
  source = "../.."

  name            = "training"
  zone_id         = "use1-az4"
  lifecycle_rules = { rule = [{ id = "expire", filter = [{ prefix = "tmp/" }], expiration = [{ days = 7 }] }] }
  tags            = { Team = "research" }

  encryption = { rule = [{ apply_server_side_encryption_by_default = { sse_algorithm = "AES256" } }] }
  metrics    = { all = {} }
  inventories = {
    weekly = {
      included_object_versions = "Current"
      schedule                 = { frequency = "Weekly" }
      destination              = { bucket = { bucket_arn = "arn:aws:s3:::example-inventories", format = "Parquet" } }
    }
  }

  statements = [{
    actions    = ["s3express:CreateSession"]
    resources  = [module.training.arn]
    principals = [{ type = "AWS", identifiers = ["arn:aws:iam::111122223333:root"] }]
  }]
}

output "name" {
  value = module.training.name
}
