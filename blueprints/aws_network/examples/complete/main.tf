terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "shop" {
  source = "../.."

  name               = "shop"
  cidr_block         = "10.1.0.0/16"
  zones              = ["us-east-1a", "us-east-1b"]
  single_nat_gateway = true
  flow_log           = {}
  tags               = { Team = "shop" }

  subnets = {
    public   = { cidr_blocks = ["10.1.0.0/24", "10.1.1.0/24"], route = "internet" }
    private  = { cidr_blocks = ["10.1.16.0/20", "10.1.32.0/20"], route = "nat" }
    database = { cidr_blocks = ["10.1.2.0/24", "10.1.3.0/24"] }
  }

  database_groups = { database = {} }
  acls = {
    database = {
      ingress = [{ rule_no = 100, action = "allow", protocol = "tcp", from_port = 5432, to_port = 5432, cidr_block = "10.1.0.0/16" }]
      egress  = [{ rule_no = 100, action = "allow", protocol = "tcp", from_port = 1024, to_port = 65535, cidr_block = "10.1.0.0/16" }]
    }
  }

  vpn_gateway       = {}
  customer_gateways = { office = { bgp_asn = 65010, ip_address = "198.51.100.10" } }
  routes = {
    office = { tiers = ["private"], destination_cidr_block = "192.168.0.0/16", gateway_id = module.shop.vpn_gateway.id }
  }
}

output "id" {
  value = module.shop.id
}
