provider "aws" {
  source  = "hashicorp/aws"
  version = "6.46.0"
  include = []
}

blueprint "secure_bucket" {}

blueprint "bucket" {}
