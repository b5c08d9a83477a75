# Private services access: a producer such as Cloud SQL gets ranges of this network, over one peering.
resource "google_compute_global_address" "service_ranges" {
  for_each     = var.service_ranges
  name         = coalesce(each.value.name, "${var.name}-${each.key}")
  network      = google_compute_network.this.id
  purpose      = "VPC_PEERING"
  address_type = "INTERNAL"
}

resource "google_service_networking_connection" "service_connections" {
  for_each = toset([for range in var.service_ranges : range.service])
  network  = google_compute_network.this.id
  service  = each.key
  reserved_peering_ranges = [
    for key, range in var.service_ranges :
    google_compute_global_address.service_ranges[key].name if range.service == each.key
  ]
}

resource "google_compute_network_peering_routes_config" "service_routes" {
  for_each = var.service_routes == null ? {} : google_service_networking_connection.service_connections
  network  = google_compute_network.this.name
  peering  = each.value.peering
}

resource "google_service_networking_peered_dns_domain" "service_domains" {
  for_each   = var.service_domains
  name       = coalesce(each.value.name, each.key)
  network    = google_compute_network.this.name
  depends_on = [google_service_networking_connection.service_connections]
}

# Private Service Connect. Both take keys of subnets.
resource "google_network_connectivity_service_connection_policy" "connection_policies" {
  for_each = var.connection_policies
  name     = coalesce(each.value.name, each.key)
  network  = google_compute_network.this.id

  psc_config {
    subnetworks = [for key in each.value.psc_config.subnetworks : google_compute_subnetwork.subnets[key].id]
  }
}

resource "google_compute_network_attachment" "attachments" {
  for_each    = var.attachments
  name        = coalesce(each.value.name, each.key)
  subnetworks = [for key in each.value.subnetworks : google_compute_subnetwork.subnets[key].self_link]
  region      = google_compute_subnetwork.subnets[each.value.subnetworks[0]].region
}
