mock_provider "azurerm" {
  override_during = plan

  mock_data "azurerm_client_config" {
    defaults = { tenant_id = "00000000-0000-4000-8000-000000000002" }
  }

  mock_resource "azurerm_storage_account" {
    defaults = { id = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shop/providers/Microsoft.Storage/storageAccounts/uploads" }
  }

  mock_resource "azurerm_storage_container" {
    defaults = { id = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shop/providers/Microsoft.Storage/storageAccounts/uploads/blobServices/default/containers/incoming" }
  }

  mock_resource "azurerm_key_vault" {
    defaults = { id = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shop/providers/Microsoft.KeyVault/vaults/secrets" }
  }

  mock_resource "azurerm_key_vault_key" {
    defaults = { resource_versionless_id = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shop/providers/Microsoft.KeyVault/vaults/secrets/keys/key" }
  }

  mock_resource "azurerm_virtual_network" {
    defaults = { id = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shop/providers/Microsoft.Network/virtualNetworks/shop" }
  }

  mock_resource "azurerm_subnet" {
    defaults = { id = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shop/providers/Microsoft.Network/virtualNetworks/shop/subnets/web" }
  }

  mock_resource "azurerm_nat_gateway" {
    defaults = { id = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shop/providers/Microsoft.Network/natGateways/outbound" }
  }

  mock_resource "azurerm_public_ip" {
    defaults = { id = "/subscriptions/00000000-0000-4000-8000-000000000001/resourceGroups/shop/providers/Microsoft.Network/publicIPAddresses/outbound" }
  }
}

run "read_back" {
  command = plan

  assert {
    condition = alltrue([
      !module.storage.this.public_network_access_enabled,
      !module.storage.this.shared_access_key_enabled,
      !module.storage.this.allow_nested_items_to_be_public,
      !module.storage.this.local_user_enabled,
      module.storage.this.https_traffic_only_enabled,
      module.storage.this.network_rules[0].default_action == "Deny",
    ])
    error_message = "An account is private with no settings."
  }

  assert {
    condition = alltrue([
      module.storage.extras.this.scope == module.storage.id,
      module.storage.extras.role_assignments.app.scope == module.storage.containers.incoming.id,
      module.storage.extras.diagnostics.logs.target_resource_id == "${module.storage.id}/blobServices/default",
    ])
    error_message = "The extras are on the account, its container and its blob service."
  }

  assert {
    condition = alltrue([
      module.storage.extras.private_endpoints.main.private_service_connection[0].private_connection_resource_id == module.storage.id,
      one(module.storage.extras.private_endpoints.main.private_service_connection[0].subresource_names) == "blob",
      module.storage.extras.private_endpoints.main.location == "westeurope",
      module.storage.extras.private_endpoints.main.tags.team == "shop",
    ])
    error_message = "A private endpoint leads to the blobs, and has the account's place and tags."
  }

  assert {
    condition = alltrue([
      !module.vault.this.public_network_access_enabled,
      module.vault.this.network_acls[0].default_action == "Deny",
      module.vault.this.purge_protection_enabled,
      endswith(module.vault.this.tenant_id, "2"),
    ])
    error_message = "A vault is private, in the provider's tenant, and cannot be purged."
  }

  assert {
    condition = alltrue([
      module.vault.keys.wrapping.key_size == 3072,
      module.vault.keys.signing.key_size == null,
      contains(module.vault.keys.signing.key_opts, "sign"),
      module.vault.keys.signing.tags.team == "shop",
      module.vault.last_extras.role_assignments.app.scope == module.vault.keys.signing.resource_versionless_id,
    ])
    error_message = "Each kind of key gets what suits it, and a role can be on one key."
  }

  assert {
    condition = alltrue([
      !module.network.subnets.web.default_outbound_access_enabled,
      module.network.nat_gateway_links.web.nat_gateway_id == module.network.nat_gateways.outbound.id,
      module.network.nat_address_links.outbound.public_ip_address_id == module.network.nat_addresses.outbound.id,
      module.network.nat_addresses.outbound.tags.team == "shop",
      endswith(module.network.route_table_links.web.route_table_id, "/firewall"),
    ])
    error_message = "A subnet's only ways out are its gateway and its routes."
  }

  assert {
    condition = alltrue([
      module.network.return_peerings.hub.resource_group_name == "hub",
      module.network.return_peerings.hub.virtual_network_name == "hub",
      module.network.return_peerings.hub.remote_virtual_network_id == module.network.id,
      module.network.return_peerings.hub.allow_gateway_transit,
    ])
    error_message = "A return peering is made in the other network, and lends its gateway."
  }
}
