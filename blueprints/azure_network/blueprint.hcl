share = ["location", "resource_group_name", "tags"]

# A network has no private endpoints of its own.
hide = ["extras.private_endpoints", "extras.endpoint_groups", "extras.tags"]

# Each output slows every plan, so only those that callers read are listed. `this` has the other attributes.
outputs = ["id", "nat_addresses", "nat_gateways", "route_tables", "security_groups", "subnets"]

defaults = {
  # A subnet reaches the internet only through a gateway or a route that you give it.
  "subnets.default_outbound_access_enabled" = false
  # Otherwise private endpoints would ignore the subnet's security group and routes.
  "subnets.private_endpoint_network_policies" = "Enabled"
}

input "subnets.security_group" {
  type        = string
  default     = null
  description = "A key of `security_groups` or `existing_ids`."
}

input "subnets.route_table" {
  type        = string
  default     = null
  description = "A key of `route_tables` or `existing_ids`."
}

input "subnets.nat_gateway" {
  type        = string
  default     = null
  description = "A key of `nat_gateways` or `existing_ids`."
}

input "return_peerings" { description = "The peerings that lead back from other networks, by the keys of `peerings`." }
input "lock" { from = "extras.lock" }
input "role_assignments" { from = "extras.role_assignments" }
input "diagnostics" { from = "extras.diagnostics" }
