terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "greeter" {
  source = "../.."

  function_name = "greeter"
  runtime       = "python3.13"
  handler       = "index.handler"
  filename      = "${path.module}/greeter.zip"
}

output "name" {
  value = module.greeter.name
}
