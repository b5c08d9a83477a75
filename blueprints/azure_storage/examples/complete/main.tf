terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

resource "azurerm_resource_group" "uploads" {
  name     = "uploads"
  location = "westeurope"
}

resource "azurerm_user_assigned_identity" "app" {
  name                = "app"
  location            = azurerm_resource_group.uploads.location
  resource_group_name = azurerm_resource_group.uploads.name
}

resource "azurerm_log_analytics_workspace" "logs" {
  name                = "logs"
  location            = azurerm_resource_group.uploads.location
  resource_group_name = azurerm_resource_group.uploads.name
}

resource "azurerm_virtual_network" "main" {
  name                = "main"
  location            = azurerm_resource_group.uploads.location
  resource_group_name = azurerm_resource_group.uploads.name
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "endpoints" {
  name                 = "endpoints"
  resource_group_name  = azurerm_resource_group.uploads.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.0.0/24"]
}

resource "azurerm_private_dns_zone" "uploads" {
  name                = "privatelink.blob.core.windows.net"
  resource_group_name = azurerm_resource_group.uploads.name
}

module "uploads" {
  source = "../.."

  name                = "acmeuploads"
  location            = azurerm_resource_group.uploads.location
  resource_group_name = azurerm_resource_group.uploads.name
  tags                = { team = "data" }
  blob_properties     = { versioning_enabled = true, delete_retention_policy = { days = 30 } }

  containers = { incoming = {}, archive = {} }
  queues     = { jobs = {} }
  shares     = { exports = { quota = 100 } }

  lifecycle_rules = [{
    name    = "cool"
    filters = { blob_types = ["blockBlob"], prefix_match = ["archive/"] }
    actions = { base_blob = { tier_to_cool_after_days_since_modification_greater_than = 30 } }
  }]

  lock        = "CanNotDelete"
  diagnostics = { logs = { log_analytics_workspace_id = azurerm_log_analytics_workspace.logs.id } }

  role_assignments = {
    app = {
      on                   = "containers/incoming"
      role_definition_name = "Storage Blob Data Contributor"
      principal_id         = azurerm_user_assigned_identity.app.principal_id
    }
  }

  private_endpoints = {
    main = {
      subnet_id              = azurerm_subnet.endpoints.id
      private_dns_zone_group = { private_dns_zone_ids = [azurerm_private_dns_zone.uploads.id] }
    }
  }
}

# Partners deliver files to a data lake over SFTP, from one address.
module "lake" {
  source = "../.."

  name                = "acmelake"
  location            = azurerm_resource_group.uploads.location
  resource_group_name = azurerm_resource_group.uploads.name
  is_hns_enabled      = true
  sftp_enabled        = true
  filesystems         = { curated = {} }
  containers          = { inbox = {} }

  public_network_access_enabled = true
  network_rules                 = { ip_rules = ["203.0.113.0/24"] }

  local_users = {
    partner = {
      ssh_password_enabled = true
      permission_scope     = [{ service = "blob", resource_name = "inbox", permissions = { create = true, write = true } }]
    }
  }
}

# A status page that anyone may read, with a table and a queue behind it.
module "status" {
  source = "../.."

  name                = "acmestatus"
  location            = azurerm_resource_group.uploads.location
  resource_group_name = azurerm_resource_group.uploads.name
  website             = { index_document = "index.html" }
  tables              = { incidents = {} }
  queues              = { updates = {} }
  queue_service       = { logging = { version = "1.0", read = false, write = true, delete = true } }

  public_network_access_enabled = true
  network_rules                 = { default_action = "Allow" }
  shared_access_key_enabled     = true # the provider manages tables with the key
}

output "container_id" {
  value = module.uploads.containers["incoming"].id
}
