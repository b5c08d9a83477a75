terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "orders" {
  source = "../.."

  name                   = "orders"
  hash_key               = "id"
  attribute              = [{ name = "id", type = "S" }, { name = "customer", type = "S" }]
  ttl                    = { attribute_name = "expires", enabled = true }
  stream_view_type       = "NEW_AND_OLD_IMAGES"
  server_side_encryption = { enabled = true }
  tags                   = { Team = "shop" }

  global_secondary_index = [{
    name            = "by-customer"
    key_schema      = [{ attribute_name = "customer", key_type = "HASH" }]
    projection_type = "KEYS_ONLY"
  }]

  statements = [{
    sid        = "AuditorsRead"
    actions    = ["dynamodb:GetItem"]
    resources  = [module.orders.arn]
    principals = [{ type = "AWS", identifiers = ["arn:aws:iam::111122223333:root"] }]
  }]
}

output "name" {
  value = module.orders.name
}
