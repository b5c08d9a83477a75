terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = ">= 4.60, < 5.0" }
  }
}
