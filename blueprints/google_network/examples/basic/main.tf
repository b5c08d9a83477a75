terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

module "network" {
  source = "../.."

  name    = "main"
  subnets = { apps = { region = "europe-west1", ip_cidr_range = "10.0.0.0/20" } }
}

output "subnet_id" {
  value = module.network.subnets["apps"].id
}
