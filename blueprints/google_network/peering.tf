resource "google_compute_network_peering" "peerings" {
  for_each = var.peerings
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
  network  = google_compute_network.this.self_link
}

# A peering carries traffic only when the other network has one that leads back. By default it is the mirror image.
resource "google_compute_network_peering" "return_peerings" {
  for_each             = var.return_peerings
  name                 = coalesce(each.value.name, google_compute_network_peering.peerings[each.key].name)
  network              = google_compute_network_peering.peerings[each.key].peer_network
  peer_network         = google_compute_network.this.self_link
  stack_type           = var.peerings[each.key].stack_type
  export_custom_routes = coalesce(each.value.export_custom_routes, var.peerings[each.key].import_custom_routes, false)
  import_custom_routes = coalesce(each.value.import_custom_routes, var.peerings[each.key].export_custom_routes, false)
}

resource "google_compute_shared_vpc_host_project" "shared_vpc" {
  count   = var.shared_vpc == null ? 0 : 1
  project = google_compute_network.this.project
}

resource "google_compute_shared_vpc_service_project" "service_projects" {
  for_each        = var.service_projects
  host_project    = google_compute_network.this.project
  service_project = coalesce(each.value.service_project, each.key)
  depends_on      = [google_compute_shared_vpc_host_project.shared_vpc]
}
