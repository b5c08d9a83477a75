module "network" {
  source = "../network"
  zones  = ["a"]
}

# Not in use yet.
resource "random_uuid" "spare" {
  count = 0
}

output "gateway" {
  value = module.network.gateway
}
