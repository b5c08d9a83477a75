terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "events" {
  source = "../.."

  name         = "events"
  hash_key     = "id"
  attribute    = [{ name = "id", type = "S" }]
  billing_mode = "PROVISIONED"

  # Take these two out once the table exists, or each apply sets the capacity back.
  read_capacity  = 5
  write_capacity = 5

  autoscaling = {
    reads  = { capacity = "read", min_capacity = 5, max_capacity = 50 }
    writes = { capacity = "write", min_capacity = 5, max_capacity = 20, target_percent = 60 }
  }
}

output "name" {
  value = module.events.name
}
