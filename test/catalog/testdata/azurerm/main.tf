terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

locals {
  someone  = "00000000-0000-4000-8000-000000000001"
  networks = "/subscriptions/${local.someone}/resourceGroups/hub/providers/Microsoft.Network"
  reader   = { role_definition_name = "Reader", principal_id = local.someone }
}

module "storage" {
  source              = "../modules/azure_storage"
  name                = "uploads"
  location            = "westeurope"
  resource_group_name = "shop"
  tags                = { team = "shop" }
  containers          = { incoming = {} }
  lock                = "CanNotDelete"
  role_assignments    = { app = merge(local.reader, { on = "containers/incoming" }) }
  diagnostics         = { logs = { partner_solution_id = "${local.networks}/partners/logs" } }
  private_endpoints   = { main = { subnet_id = "${local.networks}/virtualNetworks/hub/subnets/endpoints" } }
}

module "vault" {
  source                = "../modules/azure_vault"
  name                  = "secrets"
  location              = "westeurope"
  resource_group_name   = "shop"
  tags                  = { team = "shop" }
  keys                  = { wrapping = {}, signing = { key_type = "EC", curve = "P-256" } }
  item_role_assignments = { app = merge(local.reader, { on = "keys/signing" }) }
}

module "network" {
  source              = "../modules/azure_network"
  name                = "shop"
  location            = "westeurope"
  resource_group_name = "shop"
  tags                = { team = "shop" }
  address_space       = ["10.0.0.0/16"]
  nat_gateways        = { outbound = {} }
  existing_ids        = { firewall = "${local.networks}/routeTables/firewall" }
  subnets             = { web = { address_prefixes = ["10.0.0.0/24"], nat_gateway = "outbound", route_table = "firewall" } }
  peerings            = { hub = { remote_virtual_network_id = "${local.networks}/virtualNetworks/hub", use_remote_gateways = true } }
  return_peerings     = { hub = {} }
}
