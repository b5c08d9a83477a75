module "*" {
  outputs = "read_only"
}

module "contract_attributes" {
  variable "team" {
    type    = string
    default = "data"
  }
  locals {
    stamp = { Team = var.team }
  }

  only = ["tags", "zone"]
  set = {
    tags = merge(input, local.stamp)
    note = "${var.name} of ${var.team}"
  }
}

module "contract_blocks" {
  set = { "list_of_one.c" = "always", "list.a" = lower(input) }
}

module "contract_sensitive" {
  outputs = ["generated"]
}
