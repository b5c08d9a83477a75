terraform {
  required_providers {
    # The oldest release that this is tested with. Early 4.x releases lack arguments that it uses.
    azurerm = { source = "hashicorp/azurerm", version = ">= 4.74, < 5.0" }
  }
}
