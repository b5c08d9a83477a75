terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

resource "azurerm_resource_group" "network" {
  name     = "network"
  location = "westeurope"
}

resource "azurerm_user_assigned_identity" "app" {
  name                = "app"
  location            = azurerm_resource_group.network.location
  resource_group_name = azurerm_resource_group.network.name
}

resource "azurerm_log_analytics_workspace" "logs" {
  name                = "logs"
  location            = azurerm_resource_group.network.location
  resource_group_name = azurerm_resource_group.network.name
}

module "hub" {
  source = "../.."

  name                = "hub"
  location            = azurerm_resource_group.network.location
  resource_group_name = azurerm_resource_group.network.name
  address_space       = ["10.0.0.0/16"]
}

module "shop" {
  source = "../.."

  name                = "shop"
  location            = azurerm_resource_group.network.location
  resource_group_name = azurerm_resource_group.network.name
  address_space       = ["10.1.0.0/16"]
  tags                = { team = "shop" }

  subnets = {
    web  = { address_prefixes = ["10.1.0.0/24"], security_group = "web", nat_gateway = "outbound" }
    data = { address_prefixes = ["10.1.1.0/24"], route_table = "firewall", service_endpoints = ["Microsoft.Storage"] }
  }

  nat_gateways    = { outbound = {} }
  peerings        = { hub = { remote_virtual_network_id = module.hub.id } }
  return_peerings = { hub = {} }

  security_groups = {
    web = {
      security_rule = [{
        name                       = "https-from-hub"
        priority                   = 100
        direction                  = "Inbound"
        access                     = "Allow"
        protocol                   = "Tcp"
        source_address_prefix      = "10.0.0.0/16"
        source_port_range          = "*"
        destination_address_prefix = "*"
        destination_port_range     = "443"
      }]
    }
  }

  route_tables = {
    firewall = {
      route = [{
        name                   = "all"
        address_prefix         = "0.0.0.0/0"
        next_hop_type          = "VirtualAppliance"
        next_hop_in_ip_address = "10.0.0.4"
      }]
    }
  }

  lock        = "CanNotDelete"
  diagnostics = { logs = { log_analytics_workspace_id = azurerm_log_analytics_workspace.logs.id } }

  role_assignments = {
    app = {
      on                   = "subnets/web"
      role_definition_name = "Network Contributor"
      principal_id         = azurerm_user_assigned_identity.app.principal_id
    }
  }
}

output "outbound_address" {
  value = module.shop.nat_addresses["outbound"].ip_address
}
