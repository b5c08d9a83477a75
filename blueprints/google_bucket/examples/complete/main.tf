terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

module "uploads" {
  source = "../.."

  name       = "acme-uploads"
  project    = "acme-data"
  location   = "EUROPE-WEST1"
  labels     = { team = "data" }
  autokey    = {}
  versioning = { enabled = true }

  lifecycle_rule = [{
    action    = { type = "Delete" }
    condition = { days_since_noncurrent_time = 30 }
  }]

  iam = {
    "roles/storage.objectCreator" = { members = ["serviceAccount:web@acme-data.iam.gserviceaccount.com"] }
  }

  iam_members = {
    audit = { role = "roles/storage.objectViewer", member = "group:audit@example.com" }
  }

  folders = { invoices = {} }
  folder_iam = {
    finance = {
      managed_folder = "invoices"
      role           = "roles/storage.objectViewer"
      members        = ["group:finance@example.com"]
    }
  }

  folder_iam_members = {
    scanner = {
      managed_folder = "invoices"
      role           = "roles/storage.objectCreator"
      member         = "serviceAccount:scanner@acme-data.iam.gserviceaccount.com"
    }
  }

  tag_bindings = { production = { tag_value = "tagValues/123456789012" } }
  objects      = { "robots.txt" = { content = "User-agent: *\nDisallow: /\n" } }

  # Each new object is announced on a topic of the bucket's name.
  topic        = {}
  notification = { event_types = ["OBJECT_FINALIZE"] }
}

output "topic_id" {
  value = module.uploads.topic.id
}
