terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

module "bare_bucket" {
  source   = "../modules/google_bucket"
  name     = "bare"
  location = "EU"
}

module "bucket" {
  source       = "../modules/google_bucket"
  name         = "uploads"
  location     = "EU"
  project      = "acme-shop"
  labels       = { team = "shop" }
  autokey      = {}
  topic        = {}
  notification = {}
}

module "bare_topic" {
  source        = "../modules/google_topic"
  name          = "bare"
  subscriptions = { all = {} }
}

module "topic" {
  source        = "../modules/google_topic"
  name          = "orders"
  project       = "acme-shop"
  kms_key_name  = "key"
  schema        = { type = "AVRO", definition = "{}" }
  dead_letter   = {}
  subscriptions = { billing = {}, own = { dead_letter_policy = { dead_letter_topic = "projects/p/topics/own" } } }
}

module "network" {
  source          = "../modules/google_network"
  name            = "main"
  project         = "acme-shop"
  nat             = { europe-west1 = {} }
  internal_ranges = { batch = { prefix_length = 22 } }
  service_ranges  = { sql = { prefix_length = 16 } }
  peerings        = { hub = { peer_network = "projects/acme-hub/global/networks/hub", export_custom_routes = true } }
  return_peerings = { hub = {} }

  subnets = {
    apps    = { region = "europe-west1", ip_cidr_range = "10.0.0.0/24" }
    batch   = { region = "europe-west1", reserved_internal_range = "batch" }
    proxies = { region = "europe-west1", ip_cidr_range = "10.0.2.0/23", purpose = "REGIONAL_MANAGED_PROXY" }
  }
}
