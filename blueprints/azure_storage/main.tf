resource "azurerm_storage_account" "this" {
  # Local users sign in without Entra ID, so they are allowed only if there are any.
  local_user_enabled = coalesce(var.local_user_enabled, length(var.local_users) > 0)
}

resource "azurerm_storage_container" "containers" {
  for_each           = var.containers
  name               = coalesce(each.value.name, each.key)
  storage_account_id = azurerm_storage_account.this.id
}

resource "azurerm_storage_queue" "queues" {
  for_each           = var.queues
  name               = coalesce(each.value.name, each.key)
  storage_account_id = azurerm_storage_account.this.id
}

resource "azurerm_storage_share" "shares" {
  for_each           = var.shares
  name               = coalesce(each.value.name, each.key)
  storage_account_id = azurerm_storage_account.this.id
}

resource "azurerm_storage_account_local_user" "local_users" {
  for_each           = var.local_users
  name               = coalesce(each.value.name, each.key)
  storage_account_id = azurerm_storage_account.this.id
  depends_on         = [azurerm_storage_container.containers, azurerm_storage_share.shares]
}

resource "azurerm_storage_management_policy" "management_policy" {
  count              = length(var.lifecycle_rules) > 0 ? 1 : 0
  storage_account_id = azurerm_storage_account.this.id
}

locals {
  services = {
    for name in ["blob", "file", "queue", "table"] :
    name => "${azurerm_storage_account.this.id}/${name}Services/default"
  }
}

module "extras" {
  source              = "../azure_extras"
  resource_id         = azurerm_storage_account.this.id
  location            = azurerm_storage_account.this.location
  resource_group_name = azurerm_storage_account.this.resource_group_name
  tags                = var.tags

  parts = merge(
    { account = azurerm_storage_account.this.id },
    local.services,
    { for key, container in azurerm_storage_container.containers : "containers/${key}" => container.id },
    { for key, queue in azurerm_storage_queue.queues : "queues/${key}" => queue.id },
    { for key, share in azurerm_storage_share.shares : "shares/${key}" => share.rbac_scope_id },
    { for key, table in var.tables : "tables/${key}" => "${local.services.table}/tables/${coalesce(table.name, key)}" },
  )

  # The lock would keep these from being deleted, so it must go before they do.
  depends_on = [azurerm_storage_account_local_user.local_users, azurerm_storage_management_policy.management_policy]
}

# The provider makes the rest through the account's own endpoints, so it first needs the roles and private endpoints.

resource "azurerm_storage_table" "tables" {
  for_each             = var.tables
  name                 = coalesce(each.value.name, each.key)
  storage_account_name = azurerm_storage_account.this.name
  depends_on           = [module.extras]
}

resource "azurerm_storage_data_lake_gen2_filesystem" "filesystems" {
  for_each           = var.filesystems
  name               = coalesce(each.value.name, each.key)
  storage_account_id = azurerm_storage_account.this.id
  depends_on         = [module.extras]
}

resource "azurerm_storage_account_static_website" "website" {
  count              = var.website == null ? 0 : 1
  storage_account_id = azurerm_storage_account.this.id
  depends_on         = [module.extras]
}

resource "azurerm_storage_account_queue_properties" "queue_service" {
  count              = var.queue_service == null ? 0 : 1
  storage_account_id = azurerm_storage_account.this.id
  depends_on         = [module.extras]
}
