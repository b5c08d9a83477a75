provider "sky" {
  schema  = "sky.json"
  version = "99.0.0"
  include = []
}

blueprint "outer" {}
blueprint "warning" {}

blueprint "worker" {
  many        = true
  json_schema = true
}
