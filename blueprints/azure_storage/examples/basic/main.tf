terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

resource "azurerm_resource_group" "reports" {
  name     = "reports"
  location = "westeurope"
}

module "reports" {
  source = "../.."

  name                = "acmereports"
  location            = azurerm_resource_group.reports.location
  resource_group_name = azurerm_resource_group.reports.name
  containers          = { monthly = {} }
}

output "blob_endpoint" {
  value = module.reports.primary_blob_endpoint
}
