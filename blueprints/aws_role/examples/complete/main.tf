terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_iam_openid_connect_provider" "github" {
  url            = "https://token.actions.githubusercontent.com"
  client_id_list = ["sts.amazonaws.com"]
}

resource "aws_iam_policy" "read_logs" {
  name_prefix = "read-logs-"
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "logs:GetLogEvents", Resource = "arn:aws:logs:*:*:log-group:/ci/*" }]
  })
}

module "deployer" {
  source = "../.."

  name             = "deployer"
  path             = "/ci/"
  trusted_services = ["ec2.amazonaws.com"]
  instance_profile = {}
  policy_arns      = { logs = aws_iam_policy.read_logs.arn }
  tags             = { Team = "platform" }

  trusted_oidc = [{
    provider_arn = aws_iam_openid_connect_provider.github.arn
    subjects     = ["repo:example/shop:ref:refs/heads/main"]
  }]

  trust_statements = [{
    actions    = ["sts:AssumeRole"]
    principals = [{ type = "AWS", identifiers = ["arn:aws:iam::111122223333:root"] }]
    condition  = [{ test = "StringEquals", variable = "sts:ExternalId", values = ["shop"] }]
  }]

  policies = {
    no_deletes = {
      policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Deny", Action = "ecs:Delete*", Resource = "*" }] })
    }
  }

  statements = [{
    actions   = ["ecs:UpdateService"]
    resources = ["arn:aws:ecs:*:*:service/shop/*"]
  }]
}

output "name" {
  value = module.deployer.name
}
