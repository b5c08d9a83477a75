terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

resource "azurerm_resource_group" "network" {
  name     = "network"
  location = "westeurope"
}

module "network" {
  source = "../.."

  name                = "main"
  location            = azurerm_resource_group.network.location
  resource_group_name = azurerm_resource_group.network.name
  address_space       = ["10.0.0.0/16"]
  subnets             = { apps = { address_prefixes = ["10.0.0.0/24"] } }
}

output "subnet_id" {
  value = module.network.subnets["apps"].id
}
