terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

# The bucket stands for one of your own. AWS bills provisioned concurrency by the second.
module "api" {
  source = "../.."

  function_name           = "api"
  runtime                 = "python3.13"
  handler                 = "index.handler"
  s3_bucket               = "example-artifacts"
  s3_key                  = "api.zip"
  own_layers              = { libraries = { s3_bucket = "example-artifacts", s3_key = "libraries.zip" } }
  publish                 = true
  provisioned_concurrency = { provisioned_concurrent_executions = 2 }
  recursion               = { recursive_loop = "Terminate" }
}

output "name" {
  value = module.api.name
}
