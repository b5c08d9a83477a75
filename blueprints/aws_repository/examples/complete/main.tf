terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "checkout" {
  source = "../.."

  name                     = "shop/checkout"
  encryption_configuration = [{ encryption_type = "KMS" }]
  readers                  = ["arn:aws:iam::111122223333:root"]
  tags                     = { Team = "shop" }

  statements = [{
    sid        = "LambdaPulls"
    actions    = ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"]
    principals = [{ type = "Service", identifiers = ["lambda.amazonaws.com"] }]
    condition  = [{ test = "StringEquals", variable = "aws:SourceAccount", values = ["111122223333"] }]
  }]

  lifecycle_rules = [{
    priority  = 1
    selection = [{ tag_status = "untagged", count_type = "sinceImagePushed", count_unit = "days", count_number = 14 }]
  }]
}

output "url" {
  value = module.checkout.repository_url
}
