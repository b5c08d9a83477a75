terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

resource "azurerm_resource_group" "secrets" {
  name     = "secrets"
  location = "westeurope"
}

module "vault" {
  source = "../.."

  name                = "acme-secrets"
  location            = azurerm_resource_group.secrets.location
  resource_group_name = azurerm_resource_group.secrets.name
}

output "uri" {
  value = module.vault.vault_uri
}
