# Each output slows every plan, so only those that callers read are listed. `this` has the other attributes.
outputs = [
  "id", "primary_blob_endpoint", "primary_dfs_endpoint", "primary_file_endpoint",
  "primary_queue_endpoint", "primary_table_endpoint", "primary_web_endpoint",
  "containers", "extras", "filesystems", "local_users_sensitive", "queues", "shares", "tables",
]

defaults = {
  account_tier             = "Standard"
  account_replication_type = "ZRS"

  # Only Entra ID identities get in, only over TLS, and only through private endpoints.
  shared_access_key_enabled       = false
  default_to_oauth_authentication = true
  allow_nested_items_to_be_public = false
  https_traffic_only_enabled      = true
  min_tls_version                 = "TLS1_2"
  public_network_access_enabled   = false
  network_rules                   = {}
  "network_rules.default_action"  = "Deny"
  "network_rules.bypass"          = ["AzureServices"]

  # It is free, and cannot be turned on later.
  infrastructure_encryption_enabled = true

  "lifecycle_rules.enabled"             = true
  "private_endpoints.subresource_names" = ["blob"]
  # The account has no logs of its own, and Azure stores AllMetrics under other names, which would never converge.
  "diagnostics.on"             = "blob"
  "diagnostics.enabled_metric" = [{ category = "Transaction" }]
}

input "lifecycle_rules" { from = "management_policy.rule" }
input "lock" { from = "extras.lock" }
input "role_assignments" { from = "extras.role_assignments" }
input "diagnostics" { from = "extras.diagnostics" }
input "private_endpoints" { from = "extras.private_endpoints" }
