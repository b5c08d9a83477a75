terraform {
  required_providers {
    google = { source = "hashicorp/google" }
  }
}

module "orders" {
  source = "../.."

  name                   = "orders"
  project                = "acme-shop"
  labels                 = { team = "shop" }
  message_storage_policy = { allowed_persistence_regions = ["europe-west1"] }
  dead_letter            = {}

  schema = {
    type       = "AVRO"
    definition = jsonencode({ type = "record", name = "Order", fields = [{ name = "id", type = "string" }] })
  }

  iam = {
    "roles/pubsub.publisher" = { members = ["serviceAccount:checkout@acme-shop.iam.gserviceaccount.com"] }
  }

  iam_members = {
    support = { role = "roles/pubsub.viewer", member = "group:support@example.com" }
  }

  subscriptions = {
    billing = { ack_deadline_seconds = 60, dead_letter_policy = { max_delivery_attempts = 10 } }
    mail    = { push_config = { push_endpoint = "https://mail.example.com/orders" } }
  }

  subscription_iam = {
    mail = { subscription = "mail", role = "roles/pubsub.editor", members = ["group:mail@example.com"] }
  }

  subscription_iam_members = {
    billing = {
      subscription = "billing"
      role         = "roles/pubsub.subscriber"
      member       = "serviceAccount:billing@acme-shop.iam.gserviceaccount.com"
    }
  }
}

output "dead_letter_topic_id" {
  value = module.orders.dead_letter.id
}
