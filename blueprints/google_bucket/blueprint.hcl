share = ["labels"]
open  = ["google_storage_bucket.this.encryption"]

# Each output slows every plan, so only those that callers read are listed. `this` has the other attributes.
outputs = ["id", "url", "self_link", "autokey", "objects", "topic"]

defaults = {
  # Only IAM gives access, and never to everyone.
  uniform_bucket_level_access   = true
  public_access_prevention      = "enforced"
  "notification.payload_format" = "JSON_API_V1"
}

input "iam" { description = "Who has each role, by the role's name. Anyone else loses that role on the bucket." }
input "notification" { description = "Sends changes to its `topic`, or to the one that the module's `topic` makes." }
input "folder_iam.managed_folder" { description = "A key of `folders`." }
input "folder_iam_members.managed_folder" { description = "A key of `folders`." }
