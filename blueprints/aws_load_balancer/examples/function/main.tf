terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# The ids and ARNs stand for things of your own.
module "hooks" {
  source = "../.."

  name     = "hooks"
  internal = false
  vpc_id   = "vpc-0123456789abcdef0"
  subnets  = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"]
  firewall = { web_acl_arn = "arn:aws:wafv2:us-east-1:111122223333:regional/webacl/hooks/1" }
  ingress  = { cdn = { ip_protocol = "tcp", from_port = 443, to_port = 443, prefix_list_id = "pl-0123456789abcdef0" } }

  listeners     = { https = { certificate_arn = "arn:aws:acm:us-east-1:111122223333:certificate/1", target_group = "hook" } }
  certificates  = { old_name = { listener = "https", certificate_arn = "arn:aws:acm:us-east-1:111122223333:certificate/2" } }
  target_groups = { hook = { target_type = "lambda" } }
  targets       = { hook = { target_group = "hook", target_id = "arn:aws:lambda:us-east-1:111122223333:function:hook" } }
}

output "arn" {
  value = module.hooks.arn
}
