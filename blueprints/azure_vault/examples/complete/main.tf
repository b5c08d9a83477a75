terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm" }
  }
}

resource "azurerm_resource_group" "secrets" {
  name     = "secrets"
  location = "westeurope"
}

resource "azurerm_user_assigned_identity" "app" {
  name                = "app"
  location            = azurerm_resource_group.secrets.location
  resource_group_name = azurerm_resource_group.secrets.name
}

resource "azurerm_log_analytics_workspace" "logs" {
  name                = "logs"
  location            = azurerm_resource_group.secrets.location
  resource_group_name = azurerm_resource_group.secrets.name
}

resource "azurerm_virtual_network" "main" {
  name                = "main"
  location            = azurerm_resource_group.secrets.location
  resource_group_name = azurerm_resource_group.secrets.name
  address_space       = ["10.0.0.0/16"]
}

resource "azurerm_subnet" "endpoints" {
  name                 = "endpoints"
  resource_group_name  = azurerm_resource_group.secrets.name
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.0.0.0/24"]
}

resource "azurerm_private_dns_zone" "secrets" {
  name                = "privatelink.vaultcore.azure.net"
  resource_group_name = azurerm_resource_group.secrets.name
}

data "azurerm_client_config" "current" {}

variable "api_token" {
  description = "The token that the app reads from the vault."
  type        = string
  default     = "replace-me"
  sensitive   = true
  ephemeral   = true
}

module "vault" {
  source = "../.."

  name                = "acme-secrets"
  location            = azurerm_resource_group.secrets.location
  resource_group_name = azurerm_resource_group.secrets.name
  tags                = { team = "platform" }

  # Terraform itself connects from the office.
  public_network_access_enabled = true
  network_acls                  = { ip_rules = ["203.0.113.0/24"] }

  keys = {
    storage = { rotation_policy = { automatic = { time_after_creation = "P1Y" } } }
    signing = { key_type = "EC", curve = "P-256" }
  }

  secrets            = { api-token = { value_wo_version = 1 } }
  secrets_write_only = { api-token = { value_wo = var.api_token } }

  role_assignments = {
    terraform = {
      role_definition_name = "Key Vault Administrator"
      principal_id         = data.azurerm_client_config.current.object_id
    }
  }

  item_role_assignments = {
    app = {
      on                   = "secrets/api-token"
      role_definition_name = "Key Vault Secrets User"
      principal_id         = azurerm_user_assigned_identity.app.principal_id
    }
  }

  diagnostics = { logs = { log_analytics_workspace_id = azurerm_log_analytics_workspace.logs.id } }

  private_endpoints = {
    main = {
      subnet_id              = azurerm_subnet.endpoints.id
      private_dns_zone_group = { private_dns_zone_ids = [azurerm_private_dns_zone.secrets.id] }
    }
  }
}

# A vault for software that still expects access policies.
module "certificates" {
  source = "../.."

  name                = "acme-certificates"
  location            = azurerm_resource_group.secrets.location
  resource_group_name = azurerm_resource_group.secrets.name
  contacts            = [{ email = "security@example.com" }]

  public_network_access_enabled = true
  network_acls                  = { ip_rules = ["203.0.113.0/24"] }
  rbac_authorization_enabled    = false

  access_policies = {
    terraform = {
      object_id               = data.azurerm_client_config.current.object_id
      certificate_permissions = ["Get", "List", "ManageContacts"]
    }
  }
}

output "storage_key_id" {
  value = module.vault.keys["storage"].versionless_id
}
