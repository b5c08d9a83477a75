locals {
  regions = ["eu", "us"]
  teams   = random_pet.team
}

output "name" {
  value      = resource.random_pet.main.id
  depends_on = [random_shuffle.zones]
}

output "ids" {
  value = [random_id.main[*].hex, random_id.main.*.dec, random_id.main[var.replicas - 1].hex, length(random_id.main)]
}

output "teams" {
  value = [{ for name, pet in local.teams : name => pet.id }, values(random_integer.team)[*].result, random_pet.team["red"].id]
}

output "optional" {
  value = [one(random_pet.optional).id, try(random_pet.absent[0].id, "none"), one(random_pet.absent[*].id)]
}

output "whole" {
  value = [random_pet.main, random_id.main, random_id.main[0], random_shuffle.zones, random_shuffle.zones[local.regions[0]]]
}

output "key" {
  value     = tls_private_key.ca
  sensitive = true
}

output "subject" {
  value = [tls_self_signed_cert.ca.subject[0].common_name, tls_cert_request.leaf.cert_request_pem, random_uuid.renamed.result]
}

output "inventory" {
  value = data.local_file.note.content
}
