terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

module "reports" {
  source = "../.."

  name     = "acme-reports"
  location = "EU"
}

output "url" {
  value = module.reports.url
}
