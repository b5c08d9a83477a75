share = ["labels", "kms_key_name", "message_storage_policy"]
open  = ["google_pubsub_topic.this.schema_settings", "google_pubsub_subscription.subscriptions.dead_letter_policy"]

# Each output slows every plan, so only those that callers read are listed. `this` has the other attributes.
outputs = ["id", "dead_letter", "dead_letter_subscription", "schema", "subscriptions"]

defaults = {
  # Google would delete a subscription, with its messages, after 31 idle days.
  "subscriptions.expiration_policy"            = { ttl = "" }
  "dead_letter_subscription.expiration_policy" = { ttl = "" }
  "schema_settings.encoding"                   = "JSON"
}

input "iam" { description = "Who has each role, by the role's name. Anyone else loses that role on the topic." }
input "dead_letter" { description = "A topic for the messages that the subscriptions cannot deliver. `{}` makes it." }
input "subscription_iam.subscription" { description = "A key of `subscriptions`." }
input "subscription_iam_members.subscription" { description = "A key of `subscriptions`." }
