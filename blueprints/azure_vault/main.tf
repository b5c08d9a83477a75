resource "azurerm_key_vault" "this" {
  tenant_id = coalesce(var.tenant_id, one(data.azurerm_client_config.current[*].tenant_id))

  # Inline policies would remove those of the resource below.
  access_policy = null
}

data "azurerm_client_config" "current" {
  count = var.tenant_id == null ? 1 : 0
}

resource "azurerm_key_vault_access_policy" "access_policies" {
  for_each     = var.access_policies
  key_vault_id = azurerm_key_vault.this.id
  tenant_id    = azurerm_key_vault.this.tenant_id

  lifecycle {
    precondition {
      condition     = !var.rbac_authorization_enabled
      error_message = "A vault that uses roles ignores access policies. Set rbac_authorization_enabled = false."
    }
  }
}

module "extras" {
  source              = "../azure_extras"
  resource_id         = azurerm_key_vault.this.id
  location            = azurerm_key_vault.this.location
  resource_group_name = azurerm_key_vault.this.resource_group_name
  tags                = var.tags
}

# The provider makes these through the vault's own endpoint, so it first needs its access and the private endpoints.

resource "azurerm_key_vault_key" "keys" {
  for_each     = var.keys
  name         = coalesce(each.value.name, each.key)
  key_vault_id = azurerm_key_vault.this.id
  # An elliptic-curve key has no size, and can only sign.
  key_size = startswith(each.value.key_type, "RSA") ? coalesce(each.value.key_size, 3072) : null
  key_opts = coalescelist(
    each.value.key_opts, startswith(each.value.key_type, "RSA") ? ["wrapKey", "unwrapKey"] : ["sign", "verify"]
  )

  depends_on = [module.extras, azurerm_key_vault_access_policy.access_policies]
}

resource "azurerm_key_vault_secret" "secrets" {
  for_each     = var.secrets
  name         = coalesce(each.value.name, each.key)
  key_vault_id = azurerm_key_vault.this.id
  depends_on   = [module.extras, azurerm_key_vault_access_policy.access_policies]
}

resource "azurerm_key_vault_certificate_contacts" "certificate_contacts" {
  count        = length(var.contacts) > 0 ? 1 : 0
  key_vault_id = azurerm_key_vault.this.id
  depends_on   = [module.extras, azurerm_key_vault_access_policy.access_policies]
}

# Roles on keys and secrets come after those. The lock comes last of all, since it keeps roles from being deleted.
module "last_extras" {
  source              = "../azure_extras"
  resource_id         = azurerm_key_vault.this.id
  location            = azurerm_key_vault.this.location
  resource_group_name = azurerm_key_vault.this.resource_group_name

  parts = merge(
    { for key, item in azurerm_key_vault_key.keys : "keys/${key}" => item.resource_versionless_id },
    { for key, item in azurerm_key_vault_secret.secrets : "secrets/${key}" => item.resource_versionless_id },
  )
}
