terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "dual" {
  source = "../.."

  name                             = "dual"
  cidr_block                       = "10.2.0.0/16"
  assign_generated_ipv6_cidr_block = true
  zones                            = ["us-east-1a", "us-east-1b"]

  subnets = {
    public  = { cidr_blocks = ["10.2.0.0/24", "10.2.1.0/24"], ipv6_prefixes = [0, 1], route = "internet" }
    private = { cidr_blocks = ["10.2.2.0/24", "10.2.3.0/24"], ipv6_prefixes = [2, 3], route = "nat", enable_dns64 = true }
  }
}

output "id" {
  value = module.dual.id
}
