terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_vpn_gateway" "shared" {}

module "hybrid" {
  source = "../.."

  name             = "hybrid"
  cidr_block       = "10.3.0.0/16"
  more_cidr_blocks = { pods = { cidr_block = "100.64.0.0/16" } }
  zones            = ["us-east-1a", "us-east-1b"]
  dhcp             = { domain_name = "corp.internal", domain_name_servers = ["AmazonProvidedDNS"] }
  vpn_attachment   = { vpn_gateway_id = aws_vpn_gateway.shared.id }

  subnets = {
    pods = { cidr_blocks = ["100.64.0.0/18", "100.64.64.0/18"], vpn_routes = true }
    data = { cidr_blocks = ["10.3.0.0/24", "10.3.1.0/24"] }
  }

  cache_groups        = { data = {} }
  redshift_groups     = { data = {} }
  default_route_table = { route = [] }
  default_acl = {
    ingress = [{ rule_no = 100, action = "allow", protocol = "-1", from_port = 0, to_port = 0, cidr_block = "10.0.0.0/8" }]
    egress  = [{ rule_no = 100, action = "allow", protocol = "-1", from_port = 0, to_port = 0, cidr_block = "10.0.0.0/8" }]
  }
}

output "id" {
  value = module.hybrid.id
}
