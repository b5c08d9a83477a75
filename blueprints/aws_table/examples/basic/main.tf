terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

module "sessions" {
  source = "../.."

  name      = "sessions"
  hash_key  = "id"
  attribute = [{ name = "id", type = "S" }]
}

output "name" {
  value = module.sessions.name
}
