terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# The ARNs stand for a role and buckets of your own.
module "archive" {
  source = "../.."

  bucket_prefix       = "archive-"
  versioning          = {}
  object_lock_enabled = true
  object_lock         = { rule = { default_retention = { mode = "GOVERNANCE", days = 1 } } }
  abac                = { abac_status = [{ status = "Enabled" }] }
  acceleration        = { status = "Enabled" }
  notification        = { eventbridge = true }
  request_payment     = { payer = "Requester" }
  metrics             = { all = {} }
  analytics           = { all = {} }
  intelligent_tiering = { cold = { tiering = [{ access_tier = "ARCHIVE_ACCESS", days = 180 }] } }

  replication = {
    role = "arn:aws:iam::111122223333:role/replication"
    rule = [{ status = "Enabled", destination = { bucket = "arn:aws:s3:::example-replica" } }]
  }

  inventories = {
    weekly = {
      included_object_versions = "All"
      schedule                 = { frequency = "Weekly" }
      destination              = { bucket = { bucket_arn = "arn:aws:s3:::example-inventories", format = "Parquet" } }
    }
  }

  metadata = {
    metadata_configuration = [{
      inventory_table_configuration = [{ configuration_state = "DISABLED" }]
      journal_table_configuration   = [{ record_expiration = [{ expiration = "ENABLED", days = 30 }] }]
    }]
  }
}

output "name" {
  value = module.archive.name
}
