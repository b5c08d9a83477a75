terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

resource "azurerm_resource_group" "images" {
  name     = "images"
  location = "westeurope"
}

resource "azurerm_container_registry" "images" {
  name                = "acmeimages"
  location            = azurerm_resource_group.images.location
  resource_group_name = azurerm_resource_group.images.name
  sku                 = "Basic"
}

module "extras" {
  source = "../.."

  resource_id         = azurerm_container_registry.images.id
  location            = azurerm_resource_group.images.location
  resource_group_name = azurerm_resource_group.images.name
  lock                = "CanNotDelete"
}

output "lock_id" {
  value = module.extras.id
}
