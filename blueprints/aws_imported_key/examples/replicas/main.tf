terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# The ARN stands for a role of your own. A grant works only once the key has its material.
module "records" {
  source = "../.."

  description  = "Encrypts records in two regions"
  multi_region = true
  replicas     = { us-west-2 = {} }
  grants       = { reader = { grantee_principal = "arn:aws:iam::111122223333:role/reader", operations = ["Decrypt"] } }
}

output "arn" {
  value = module.records.arn
}
