terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "cli" {
  source = "../.."

  name   = "cli"
  public = { catalog_data = { description = "Our command line", operating_systems = ["Linux"] } }
  public_policy = {
    policy = jsonencode({
      Version = "2012-10-17"
      Statement = [{
        Sid       = "ReleasesPush"
        Effect    = "Allow"
        Principal = { AWS = "arn:aws:iam::111122223333:root" }
        Action    = ["ecr-public:*Layer*", "ecr-public:PutImage"]
      }]
    })
  }
}

output "arn" {
  value = module.cli.arn
}
