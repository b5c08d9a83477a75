share = ["tags"]

# These members are only wiring. A route of any other kind goes into `routes`.
hide = ["associations", "dhcp_association", "to_internet", "to_ipv6_internet", "to_nat64", "vpn_routes"]

# Each output slows every plan, so members that are only wiring have none.
outputs = [
  "id", "arn", "acls", "cache_groups", "customer_gateways", "database_groups", "flow_log_group", "internet_gateway",
  "nat_gateways", "redshift_groups", "subnets", "vpn_gateway",
]

defaults = {
  enable_dns_hostnames               = true
  "default_security_group.ingress"   = []
  "default_security_group.egress"    = []
  "customer_gateways.type"           = "ipsec.1"
  "flow_log.traffic_type"            = "ALL"
  "flow_log_group.retention_in_days" = 90
}

validation "subnets" {
  condition     = alltrue([for tier in var.subnets : contains(["internet", "nat", "none"], tier.route)])
  error_message = "A tier's route is \"internet\", \"nat\" or \"none\"."
}

input "subnets" { description = "Tiers of subnets, by a name such as `private`. A tier has a subnet in each zone." }
input "acls" { description = "Network ACLs, by tier." }

input "subnets.cidr_blocks" {
  type        = list(string)
  default     = []
  description = "The IPv4 range in each zone."
}

input "subnets.ipv6_prefixes" {
  type        = list(number)
  default     = []
  description = "For each zone, the number of its /64 in the VPC's IPv6 range."
}

input "subnets.route" {
  type        = string
  default     = "none"
  description = "The way out: `internet` for a public tier, `nat` for outgoing connections only, or `none`."
}

input "subnets.vpn_routes" {
  type        = bool
  default     = false
  description = "Whether the tier learns the routes of the VPN gateway."
}

input "routes.tiers" {
  type        = list(string)
  description = "The tiers that get this route."
}

input "public_access_exclusions.subnet" {
  type        = string
  default     = null
  description = "The key of one subnet, such as `public-eu-west-1a`, in place of the whole VPC."
}
