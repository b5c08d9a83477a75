terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "main" {
  source = "../.."

  name       = "main"
  cidr_block = "10.0.0.0/16"
  zones      = ["us-east-1a", "us-east-1b"]
  subnets = {
    public  = { cidr_blocks = ["10.0.0.0/24", "10.0.1.0/24"], route = "internet" }
    private = { cidr_blocks = ["10.0.16.0/20", "10.0.32.0/20"], route = "nat" }
  }
}

output "id" {
  value = module.main.id
}
