# Each output slows every plan, so only those that callers read are listed. `this` has the other attributes.
outputs = ["id", "self_link", "attachments", "internal_ranges", "service_ranges", "subnets"]

defaults = {
  # Automatic subnets take the same ranges in every network, so that no two can be peered.
  auto_create_subnetworks = false

  "nat.nat_ip_allocate_option"             = "AUTO_ONLY"
  "nat.source_subnetwork_ip_ranges_to_nat" = "ALL_SUBNETWORKS_ALL_IP_RANGES"
  "policy_routes.filter.protocol_version"  = "IPV4"
  "internal_ranges.usage"                  = "FOR_VPC"
  "internal_ranges.peering"                = "FOR_SELF"
  # No producer connects unless it is listed.
  "attachments.connection_preference" = "ACCEPT_MANUAL"
}

input "nat" { description = "NAT gateways by region, each with a router of its own." }
input "subnets.reserved_internal_range" { description = "A key of `internal_ranges`, or the URL of a range." }
input "subnet_iam.subnetwork" { description = "A key of `subnets`." }
input "subnet_iam_members.subnetwork" { description = "A key of `subnets`." }
input "attachments.subnetworks" { description = "Keys of `subnets`." }
input "connection_policies.psc_config.subnetworks" { description = "Keys of `subnets`." }
input "return_peerings" { description = "The peerings that lead back from other networks, by the keys of `peerings`." }

input "service_ranges.service" {
  type        = string
  default     = "servicenetworking.googleapis.com"
  description = "The producer that gets the range."
}
