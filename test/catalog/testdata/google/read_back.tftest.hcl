mock_provider "google" {
  mock_data "google_project" {
    defaults = { number = "42" }
  }

  mock_resource "google_compute_network" {
    defaults = { self_link = "projects/acme-shop/global/networks/main" }
  }
}

run "read_back" {
  command = apply

  assert {
    condition = alltrue([
      module.bare_bucket.this.public_access_prevention == "enforced",
      module.bare_bucket.this.uniform_bucket_level_access,
      length(module.bare_bucket.this.encryption) == 0,
    ])
    error_message = "A bucket is private with no settings."
  }

  assert {
    condition     = module.bucket.this.encryption[0].default_kms_key_name == module.bucket.autokey.kms_key
    error_message = "A bucket uses its Autokey key."
  }

  assert {
    condition = alltrue([
      module.bucket.notification.topic == module.bucket.topic.id,
      module.bucket.publisher.topic == module.bucket.topic.id,
      module.bucket.topic.project == "acme-shop",
      module.bucket.topic.labels.team == "shop",
    ])
    error_message = "A notification goes to the bucket's topic, which has its project and labels."
  }

  assert {
    condition = alltrue([
      length(module.bare_topic.this.schema_settings) == 0,
      length(module.bare_topic.subscriptions.all.dead_letter_policy) == 0,
      module.bare_topic.subscriptions.all.expiration_policy[0].ttl == "",
    ])
    error_message = "A bare topic has no schema and no dead letters, and keeps its subscriptions."
  }

  assert {
    condition     = module.topic.this.schema_settings[0].schema == module.topic.schema.id
    error_message = "A topic uses its schema."
  }

  assert {
    condition = alltrue([
      module.topic.subscriptions.billing.dead_letter_policy[0].dead_letter_topic == module.topic.dead_letter.id,
      module.topic.subscriptions.own.dead_letter_policy[0].dead_letter_topic == "projects/p/topics/own",
      module.topic.dead_letter_subscription.topic == module.topic.dead_letter.id,
      module.topic.dead_letter.kms_key_name == "key",
      strcontains(module.topic.dead_letter_publisher.member, ":service-42@gcp-sa-pubsub."),
      length(module.topic.dead_letter_subscribers) == 2,
    ])
    error_message = "Dead letters are moved, kept and encrypted."
  }

  assert {
    condition = alltrue([
      !module.network.this.auto_create_subnetworks,
      module.network.subnets.apps.private_ip_google_access,
      module.network.subnets.proxies.private_ip_google_access != true,
      module.network.subnets.apps.project == "acme-shop",
      module.network.subnets.apps.reserved_internal_range == null,
      endswith(module.network.subnets.batch.reserved_internal_range, module.network.internal_ranges.batch.id),
    ])
    error_message = "Subnets are private, in the network's project, and find their ranges."
  }

  assert {
    condition = alltrue([
      module.network.nat["europe-west1"].router == module.network.nat_routers["europe-west1"].name,
      module.network.nat_routers["europe-west1"].region == "europe-west1",
      module.network.nat_routers["europe-west1"].network == module.network.id,
    ])
    error_message = "A gateway has a router in its region."
  }

  assert {
    condition = alltrue([
      module.network.return_peerings.hub.peer_network == module.network.self_link,
      module.network.return_peerings.hub.import_custom_routes,
      !module.network.return_peerings.hub.export_custom_routes,
    ])
    error_message = "A return peering is the mirror image."
  }

  assert {
    condition     = one(one(values(module.network.service_connections)).reserved_peering_ranges) == "main-sql"
    error_message = "A producer gets its range."
  }
}
