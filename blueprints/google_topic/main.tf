resource "google_pubsub_topic" "this" {
  dynamic "schema_settings" {
    for_each = var.schema != null || var.schema_settings != null ? [1] : []

    content {
      schema = var.schema != null ? google_pubsub_schema.schema[0].id : var.schema_settings.schema
    }
  }
}

resource "google_pubsub_schema" "schema" {
  count = var.schema == null ? 0 : 1
  name  = coalesce(var.schema.name, var.name)
}

# A binding owns its role, and takes it from anyone who is not listed. A member only adds.
resource "google_pubsub_topic_iam_binding" "iam" {
  for_each = var.iam
  topic    = google_pubsub_topic.this.name
  role     = coalesce(each.value.role, each.key)
}

resource "google_pubsub_topic_iam_member" "iam_members" {
  for_each = var.iam_members
  topic    = google_pubsub_topic.this.name
}

resource "google_pubsub_subscription" "subscriptions" {
  for_each = var.subscriptions
  name     = coalesce(each.value.name, each.key)
  topic    = google_pubsub_topic.this.id

  dynamic "dead_letter_policy" {
    for_each = var.dead_letter != null || each.value.dead_letter_policy != null ? [1] : []

    content {
      dead_letter_topic = try(
        coalesce(each.value.dead_letter_policy.dead_letter_topic), one(google_pubsub_topic.dead_letter[*].id)
      )
    }
  }
}

resource "google_pubsub_subscription_iam_binding" "subscription_iam" {
  for_each     = var.subscription_iam
  subscription = google_pubsub_subscription.subscriptions[each.value.subscription].name
  project      = google_pubsub_subscription.subscriptions[each.value.subscription].project
}

resource "google_pubsub_subscription_iam_member" "subscription_iam_members" {
  for_each     = var.subscription_iam_members
  subscription = google_pubsub_subscription.subscriptions[each.value.subscription].name
  project      = google_pubsub_subscription.subscriptions[each.value.subscription].project
}

resource "google_pubsub_topic" "dead_letter" {
  count = var.dead_letter == null ? 0 : 1
  name  = coalesce(var.dead_letter.name, "${var.name}-dead-letter")
}

# A topic with no subscription drops what it gets.
resource "google_pubsub_subscription" "dead_letter_subscription" {
  count = var.dead_letter == null ? 0 : 1
  name  = google_pubsub_topic.dead_letter[0].name
  topic = google_pubsub_topic.dead_letter[0].id
}

# Pub/Sub moves failed messages as its own service agent, which needs a role at each end.
data "google_project" "current" {
  count      = var.dead_letter == null ? 0 : 1
  project_id = var.project
}

locals {
  project_number = one(data.google_project.current[*].number)
  agent_format   = "serviceAccount:service-%s@gcp-sa-pubsub.iam.gserviceaccount.com"
}

resource "google_pubsub_topic_iam_member" "dead_letter_publisher" {
  count   = var.dead_letter == null ? 0 : 1
  topic   = google_pubsub_topic.dead_letter[0].name
  project = google_pubsub_topic.dead_letter[0].project
  role    = "roles/pubsub.publisher"
  member  = format(local.agent_format, local.project_number)
}

resource "google_pubsub_subscription_iam_member" "dead_letter_subscribers" {
  for_each     = toset(var.dead_letter == null ? [] : keys(var.subscriptions))
  subscription = google_pubsub_subscription.subscriptions[each.key].name
  project      = google_pubsub_subscription.subscriptions[each.key].project
  role         = "roles/pubsub.subscriber"
  member       = format(local.agent_format, local.project_number)

  lifecycle {
    precondition {
      condition = !anytrue([
        for binding in var.subscription_iam :
        binding.subscription == each.key && binding.role == "roles/pubsub.subscriber"
      ])
      error_message = "A binding would take this role from the service agent. Give it in subscription_iam_members."
    }
  }
}
