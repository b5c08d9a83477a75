provider "random" {
  source  = "hashicorp/random"
  version = "3.9.0"
  include = ["random_pet", "random_password", "random_integer"]
  kinds   = ["resource"]
}

provider "tls" {
  source  = "hashicorp/tls"
  version = "4.3.0"
  include = ["tls_private_key"]
  kinds   = ["resource"]
}

module "random_pet" {
  many     = true
  defaults = { length = 3 }
  fixed    = { separator = "_" }
  set      = { keepers = merge(input, local.stamp) }

  variable "owner" {
    type    = string
    default = "nobody"
  }
  locals { stamp = { owner = var.owner, managed = "yes" } }

  lifecycle { create_before_destroy = true }

  validation "length" {
    condition     = var.length < 9
    error_message = "Too long."
  }
}

module "random_password" { many = true }

blueprint "site" {
  many = true
}
