terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "signups" {
  source = "../.."

  name = "signups"
  data_protection = {
    policy = jsonencode({
      Name    = "no-card-numbers"
      Version = "2021-06-01"
      Statement = [{
        DataDirection  = "Inbound"
        DataIdentifier = ["arn:aws:dataprotection::aws:data-identifier/CreditCardNumber"]
        Principal      = ["*"]
        Operation      = { Deny = {} }
      }]
    })
  }
}

output "arn" {
  value = module.signups.arn
}
