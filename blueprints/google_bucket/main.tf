resource "google_storage_bucket" "this" {
  dynamic "encryption" {
    for_each = var.encryption != null || var.autokey != null ? [1] : []

    content {
      default_kms_key_name = (
        var.autokey != null ? google_kms_key_handle.autokey[0].kms_key : var.encryption.default_kms_key_name
      )
    }
  }
}

# Autokey makes a key for the bucket, and lets Cloud Storage use it.
resource "google_kms_key_handle" "autokey" {
  count                  = var.autokey == null ? 0 : 1
  name                   = coalesce(var.autokey.name, var.name)
  location               = coalesce(var.autokey.location, lower(var.location))
  resource_type_selector = "storage.googleapis.com/Bucket"
}

# A binding owns its role, and takes it from anyone who is not listed. A member only adds.
resource "google_storage_bucket_iam_binding" "iam" {
  for_each = var.iam
  bucket   = google_storage_bucket.this.name
  role     = coalesce(each.value.role, each.key)
}

resource "google_storage_bucket_iam_member" "iam_members" {
  for_each = var.iam_members
  bucket   = google_storage_bucket.this.name
}

resource "google_storage_bucket_object" "objects" {
  for_each = var.objects
  bucket   = google_storage_bucket.this.name
  name     = coalesce(each.value.name, each.key)
}

resource "google_storage_managed_folder" "folders" {
  for_each = var.folders
  bucket   = google_storage_bucket.this.name
  name     = "${trimsuffix(coalesce(each.value.name, each.key), "/")}/"
}

resource "google_storage_managed_folder_iam_binding" "folder_iam" {
  for_each       = var.folder_iam
  bucket         = google_storage_bucket.this.name
  managed_folder = google_storage_managed_folder.folders[each.value.managed_folder].name
}

resource "google_storage_managed_folder_iam_member" "folder_iam_members" {
  for_each       = var.folder_iam_members
  bucket         = google_storage_bucket.this.name
  managed_folder = google_storage_managed_folder.folders[each.value.managed_folder].name
}

resource "google_tags_location_tag_binding" "tag_bindings" {
  for_each = var.tag_bindings
  parent   = "//storage.googleapis.com/projects/_/buckets/${google_storage_bucket.this.name}"
  location = lower(google_storage_bucket.this.location)
}

resource "google_storage_notification" "notification" {
  count  = var.notification == null ? 0 : 1
  bucket = google_storage_bucket.this.name
  # Read from the grant, because Cloud Storage refuses a topic to which it cannot yet publish.
  topic = google_pubsub_topic_iam_member.publisher[0].topic
}

resource "google_pubsub_topic" "topic" {
  count = var.topic == null ? 0 : 1
  name  = coalesce(var.topic.name, var.name)
}

data "google_storage_project_service_account" "storage" {
  count = var.notification == null ? 0 : 1
}

resource "google_pubsub_topic_iam_member" "publisher" {
  count  = var.notification == null ? 0 : 1
  topic  = coalesce(var.notification.topic, one(google_pubsub_topic.topic[*].id))
  role   = "roles/pubsub.publisher"
  member = "serviceAccount:${data.google_storage_project_service_account.storage[0].email_address}"
  # The topic's id says which project it is in.
  project = null
}
