share   = ["tags"]
require = ["item_role_assignments.on"] # otherwise the role would be on the whole vault

# Each of the two calls makes only its own share of the extras.
hide = [
  "extras.parts", "extras.lock", "extras.lock_name", "extras.lock_notes", "extras.timeouts",
  "last_extras.tags", "last_extras.diagnostics", "last_extras.private_endpoints", "last_extras.endpoint_groups",
]

# Each output slows every plan, so only those that callers read are listed. `this` has the other attributes.
outputs = ["id", "vault_uri", "extras", "keys", "secrets"]

defaults = {
  sku_name                   = "standard"
  rbac_authorization_enabled = true

  # A deleted key takes with it all that it encrypts, so it can be recovered for as long as Azure allows.
  purge_protection_enabled   = true
  soft_delete_retention_days = 90

  public_network_access_enabled = false
  network_acls                  = {}
  "network_acls.default_action" = "Deny"
  "network_acls.bypass"         = "AzureServices"

  "keys.key_type"                       = "RSA"
  "keys.key_opts"                       = []
  "private_endpoints.subresource_names" = ["vault"]
}

input "item_role_assignments" {
  from        = "last_extras.role_assignments"
  description = "Roles on one key or secret each, which `on` names as `keys/KEY` or `secrets/KEY`."
}

input "tenant_id" { description = "The tenant whose identities get access. By default it is the provider's." }
input "contacts" { from = "certificate_contacts.contact" }
input "lock" { from = "last_extras.lock" }
input "role_assignments" { from = "extras.role_assignments" }
input "diagnostics" { from = "extras.diagnostics" }
input "private_endpoints" { from = "extras.private_endpoints" }
