terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

resource "azurerm_resource_group" "images" {
  name     = "images"
  location = "westeurope"
}

resource "azurerm_user_assigned_identity" "app" {
  name                = "app"
  location            = azurerm_resource_group.images.location
  resource_group_name = azurerm_resource_group.images.name
}

resource "azurerm_log_analytics_workspace" "logs" {
  name                = "logs"
  location            = azurerm_resource_group.images.location
  resource_group_name = azurerm_resource_group.images.name
}

resource "azurerm_virtual_network" "main" {
  name                = "main"
  location            = azurerm_resource_group.images.location
  resource_group_name = azurerm_resource_group.images.name
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "endpoints" {
  name                 = "endpoints"
  resource_group_name  = azurerm_resource_group.images.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.0.0/24"]
}

resource "azurerm_private_dns_zone" "images" {
  name                = "privatelink.azurecr.io"
  resource_group_name = azurerm_resource_group.images.name
}

resource "azurerm_application_security_group" "registries" {
  name                = "registries"
  location            = azurerm_resource_group.images.location
  resource_group_name = azurerm_resource_group.images.name
}

resource "azurerm_container_registry" "images" {
  name                          = "acmeimages"
  location                      = azurerm_resource_group.images.location
  resource_group_name           = azurerm_resource_group.images.name
  sku                           = "Premium"
  public_network_access_enabled = false
}

module "extras" {
  source = "../.."

  resource_id         = azurerm_container_registry.images.id
  location            = azurerm_resource_group.images.location
  resource_group_name = azurerm_resource_group.images.name
  tags                = { team = "platform" }

  lock        = "CanNotDelete"
  diagnostics = { logs = { log_analytics_workspace_id = azurerm_log_analytics_workspace.logs.id } }
  role_assignments = {
    app = {
      role_definition_name = "AcrPull"
      principal_id         = azurerm_user_assigned_identity.app.principal_id
    }
  }

  private_endpoints = {
    main = {
      subnet_id                      = azurerm_subnet.endpoints.id
      subresource_names              = ["registry"]
      private_dns_zone_group         = { private_dns_zone_ids = [azurerm_private_dns_zone.images.id] }
      application_security_group_ids = { registries = azurerm_application_security_group.registries.id }
    }
  }
}

output "lock_id" {
  value = module.extras.id
}
