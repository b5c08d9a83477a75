module "contract_attributes" {
  fixed    = { enabled = true }
  defaults = { note = "managed" }
  require  = ["tags"]
  hide     = ["zone"]

  validation "name" {
    condition     = can(regex("^[a-z]+$", var.name))
    error_message = "Use lower-case letters."
  }
}

module "contract_nested" {
  fixed = { "required.a" = "x", "list.a" = "y" }
}

module "contract_markers" {
  lifecycle { create_before_destroy = true }
}
