terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

module "network" {
  source = "../.."

  name    = "shared"
  project = "acme-network"
  nat     = { europe-west1 = {} }

  subnets = {
    apps = {
      region             = "europe-west1"
      ip_cidr_range      = "10.0.0.0/20"
      secondary_ip_range = [{ range_name = "pods", ip_cidr_range = "10.4.0.0/14" }]
      log_config         = { flow_sampling = 0.1 }
    }
    batch = { region = "europe-west1", reserved_internal_range = "batch" }
    proxies = {
      region        = "europe-west1"
      ip_cidr_range = "10.0.16.0/23"
      purpose       = "REGIONAL_MANAGED_PROXY"
      role          = "ACTIVE"
    }
  }
  internal_ranges = { batch = { prefix_length = 22, target_cidr_range = ["10.1.0.0/16"] } }

  firewall_rules = {
    proxies = { source_ranges = ["10.0.16.0/23"], allow = [{ protocol = "tcp", ports = ["8080"] }] }
  }
  routes     = { office = { dest_range = "192.168.0.0/16", next_hop_ip = "10.0.0.10" } }
  dns_policy = { enable_inbound_forwarding = true }

  peerings        = { hub = { peer_network = "projects/acme-hub/global/networks/hub" } }
  return_peerings = { hub = {} }

  # The shop's project runs its machines in this network.
  shared_vpc       = {}
  service_projects = { acme-shop = {} }
  subnet_iam = {
    shop = { subnetwork = "apps", role = "roles/compute.networkUser", members = ["group:shop@example.com"] }
  }
  subnet_iam_members = {
    batch = { subnetwork = "batch", role = "roles/compute.networkUser", member = "group:data@example.com" }
  }

  # Traffic from the batch machines goes through a firewall appliance.
  policy_routes = {
    inspect = { filter = { src_range = "10.1.0.0/16" }, next_hop_ilb_ip = "10.0.0.20" }
  }

  # Cloud SQL gets its private addresses from this range.
  service_ranges  = { sql = { address = "10.16.0.0", prefix_length = 16 } }
  service_routes  = { export_custom_routes = true, import_custom_routes = false }
  service_domains = { internal = { dns_suffix = "internal.example.com." } }

  # Other services connect through Private Service Connect.
  attachments = { pipelines = { subnetworks = ["batch"], producer_accept_lists = ["acme-data"] } }
  connection_policies = {
    redis = {
      location      = "europe-west1"
      service_class = "gcp-memorystore-redis"
      psc_config    = { subnetworks = ["apps"] }
    }
  }
}

output "subnet_ids" {
  value = { for key, subnet in module.network.subnets : key => subnet.id }
}
