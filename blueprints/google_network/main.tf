resource "google_compute_network" "this" {}

resource "google_compute_subnetwork" "subnets" {
  for_each = var.subnets
  name     = coalesce(each.value.name, each.key)
  network  = google_compute_network.this.id
  # Machines with no public address can then reach Google's APIs. A subnet with a special purpose holds no machines.
  private_ip_google_access = each.value.private_ip_google_access != null ? each.value.private_ip_google_access : (
    coalesce(each.value.purpose, "PRIVATE") == "PRIVATE" ? true : null
  )
  reserved_internal_range = (
    anytrue([for key in keys(var.internal_ranges) : key == each.value.reserved_internal_range]) ?
    local.internal_range_urls[each.value.reserved_internal_range] : each.value.reserved_internal_range
  )
}

# A binding owns its role, and takes it from anyone who is not listed. A member only adds.
resource "google_compute_subnetwork_iam_binding" "subnet_iam" {
  for_each   = var.subnet_iam
  subnetwork = google_compute_subnetwork.subnets[each.value.subnetwork].name
  region     = google_compute_subnetwork.subnets[each.value.subnetwork].region
}

resource "google_compute_subnetwork_iam_member" "subnet_iam_members" {
  for_each   = var.subnet_iam_members
  subnetwork = google_compute_subnetwork.subnets[each.value.subnetwork].name
  region     = google_compute_subnetwork.subnets[each.value.subnetwork].region
}

resource "google_network_connectivity_internal_range" "internal_ranges" {
  for_each = var.internal_ranges
  name     = coalesce(each.value.name, each.key)
  network  = google_compute_network.this.id
}

locals {
  internal_range_urls = {
    for key, range in google_network_connectivity_internal_range.internal_ranges :
    key => "networkconnectivity.googleapis.com/${range.id}"
  }
}

# These names are unique in a project, not in a network, so they start with the network's.
resource "google_compute_firewall" "firewall_rules" {
  for_each = var.firewall_rules
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
  network  = google_compute_network.this.name
}

resource "google_compute_route" "routes" {
  for_each = var.routes
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
  network  = google_compute_network.this.name
  # A next hop must lie in a subnet that exists.
  depends_on = [google_compute_subnetwork.subnets]
}

resource "google_network_connectivity_policy_based_route" "policy_routes" {
  for_each = var.policy_routes
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
  network  = google_compute_network.this.id
}

# Each gateway needs a router in its region.
resource "google_compute_router_nat" "nat" {
  for_each = var.nat
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
  router   = google_compute_router.nat_routers[each.key].name
  region   = coalesce(each.value.region, each.key)
}

resource "google_compute_router" "nat_routers" {
  for_each = var.nat
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
  network  = google_compute_network.this.id
  region   = coalesce(each.value.region, each.key)
}

resource "google_dns_policy" "dns_policy" {
  count = var.dns_policy == null ? 0 : 1
  name  = coalesce(var.dns_policy.name, var.name)

  networks {
    network_url = google_compute_network.this.id
  }
}
