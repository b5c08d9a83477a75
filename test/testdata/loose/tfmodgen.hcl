# Rules inside attributes and in variables that no type constraint fits, where the module's code must do what a type would.

provider "contract" {
  source  = "tfmodgen/contract"
  schema  = "ROOT/test/testdata/contract.json"
  version = "99.0.0"
}

module "*" {
  many = true
}

module "*" {
  kind = "data"
  many = true
}

module "*" {
  kind = "ephemeral"
  many = true
}

module "contract_dynamic_collections" {
  defaults = { "list.a" = "by default" }
  hide     = ["map.a"]
}

module "contract_objects" {
  fixed = { "ingress.self" = true, "limits.inner.a" = false, by_name = { web = { port = 80 } } }
  hide  = ["egress.peers"]
}

module "contract_keywords" {
  hide = ["object.for"]
}

module "contract_nested" {
  fixed = { "required.a" = "fixed", "map.limits.cpu" = "1", "block.one.a" = "fixed" }
}
