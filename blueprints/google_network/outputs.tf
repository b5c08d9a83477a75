output "name" {
  description = "The network's name."
  value       = google_compute_network.this.name
}
