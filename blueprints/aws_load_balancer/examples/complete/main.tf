terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "store" {
  source = "../.."

  name    = "store"
  vpc_id  = aws_vpc.main.id
  subnets = aws_subnet.main[*].id
  clients = { vpc = aws_vpc.main.cidr_block, office = "192.168.0.0/16" }
  egress  = { targets = { ip_protocol = "tcp", from_port = 8080, to_port = 8080, cidr_ipv4 = aws_vpc.main.cidr_block } }
  records = { "shop.example.com" = { zone_id = aws_route53_zone.shop.zone_id } }
  tags    = { Team = "shop" }

  listeners = {
    http  = { redirect_to_https = true }
    https = { certificate_arn = aws_acm_certificate.shop.arn, target_group = "web" }
  }

  rules = {
    api = {
      listener     = "https"
      priority     = 10
      condition    = [{ path_pattern = { values = ["/api/*"] } }]
      target_group = "api"
    }
    admin = {
      listener  = "https"
      priority  = 20
      condition = [{ path_pattern = { values = ["/admin/*"] } }]
      action    = [{ type = "fixed-response", fixed_response = { content_type = "text/plain", status_code = 403 } }]
    }
  }

  target_groups = {
    web = { protocol = "HTTP", port = 8080, target_type = "ip", health_check = { path = "/healthz" } }
    api = { protocol = "HTTP", port = 8080, target_type = "ip" }
  }
  targets = { api = { target_group = "api", target_id = "10.0.0.10", port = 8080 } }
}

output "arn" {
  value = module.store.arn
}

# You will have these already. AWS takes the certificate only once it is validated.
resource "aws_acm_certificate" "shop" {
  domain_name       = "shop.example.com"
  validation_method = "DNS"
}

resource "aws_route53_zone" "shop" {
  name = "shop.example.com"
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
