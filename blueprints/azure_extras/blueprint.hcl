share = ["location", "resource_group_name", "tags"]

# Each output slows every plan, so only those that callers read are listed. `this` has the other attributes.
outputs = ["id", "private_endpoints"]

defaults = {
  "diagnostics.enabled_log"    = [{ category_group = "allLogs" }]
  "diagnostics.enabled_metric" = [{ category = "AllMetrics" }]
  # A manual connection waits for the owner's approval, and here the caller is the owner.
  "private_endpoints.private_service_connection.is_manual_connection" = false
  "private_endpoints.private_dns_zone_group.name"                     = "default"
}

input "lock" {
  from        = "lock_level"
  default     = null
  description = "`CanNotDelete` or `ReadOnly`. By default there is no lock."
}

input "lock_name" { from = "name" }
input "lock_notes" { from = "notes" }
input "private_endpoints.subresource_names" { from = "private_endpoints.private_service_connection.subresource_names" }

input "role_assignments.on" {
  type        = string
  default     = null
  description = "The part of the resource that the role is for. By default it is for the whole."
}

input "diagnostics.on" {
  type        = string
  default     = null
  description = "The part of the resource whose logs and metrics are sent."
}

input "private_endpoints.application_security_group_ids" {
  type        = map(string)
  default     = {}
  description = "The groups that the endpoint joins, by keys of your choice."
}
