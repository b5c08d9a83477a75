module "network" {
  source   = "../network"
  for_each = toset(["eu", "us"])
  zones    = ["a", "b"]
}

import {
  to = module.network["eu"].random_integer.port
  id = "8080,1024,9999"
}

output "gateways" {
  value = { for region, network in module.network : region => network.gateway }
}
