terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# Careful: this blocks traffic from the internet to every other VPC of the account in this region.
module "edge" {
  source = "../.."

  name       = "edge"
  cidr_block = "10.4.0.0/16"
  zones      = ["us-east-1a"]
  subnets    = { public = { cidr_blocks = ["10.4.0.0/24"], route = "internet" } }

  region_default_vpc   = { tags = { Name = "default-do-not-use" } }
  region_public_access = { internet_gateway_block_mode = "block-ingress" }
  public_access_exclusions = {
    public = { subnet = "public-us-east-1a", internet_gateway_exclusion_mode = "allow-bidirectional" }
  }
}

output "id" {
  value = module.edge.id
}
