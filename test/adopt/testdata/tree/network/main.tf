variable "zones" {
  type = set(string)
}

locals {
  sizes = { small = 1, large = 3 }
}

# One for each zone.
resource "random_pet" "subnet" {
  for_each = var.zones

  prefix  = each.key # shows in the console
  keepers = { port = random_integer.port.result }
}

resource "random_integer" "port" {
  min = 1024
  max = 9999
}

resource "random_pet" "gateway" {
  for_each = local.sizes

  length     = each.value
  depends_on = [random_pet.subnet]
}

moved {
  from = random_pet.router
  to   = random_pet.gateway
}

output "gateway" {
  value = random_pet.gateway["small"].id
}
