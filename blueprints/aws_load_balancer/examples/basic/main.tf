terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "shop" {
  source = "../.."

  name    = "shop"
  vpc_id  = aws_vpc.main.id
  subnets = aws_subnet.main[*].id
  clients = { vpc = aws_vpc.main.cidr_block }
  egress  = { vpc = { cidr_ipv4 = aws_vpc.main.cidr_block } }

  listeners     = { https = { certificate_arn = aws_acm_certificate.shop.arn, target_group = "web" } }
  target_groups = { web = { protocol = "HTTP", port = 8080, target_type = "ip" } }
}

output "arn" {
  value = module.shop.arn
}

# You will have these already. AWS takes the certificate only once it is validated.
resource "aws_acm_certificate" "shop" {
  domain_name       = "shop.example.com"
  validation_method = "DNS"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "main" {
  count             = 2
  vpc_id            = aws_vpc.main.id
  availability_zone = ["us-east-1a", "us-east-1b"][count.index]
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
}
