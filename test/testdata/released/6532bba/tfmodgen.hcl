provider "random" {
  source  = "hashicorp/random"
  version = "3.9.0"
  schema  = "schemas/random-3.9.0.json.gz"
  include = []
}

provider "shop" {
  source  = "acme/shop"
  version = "1.0.0"
  schema  = "shop.json"
}

blueprint "login" {}
