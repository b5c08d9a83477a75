# These belong to the account's whole registry in the region. Set each in one call only, or the calls undo each other.

resource "aws_ecr_registry_policy" "registry_policy" {
  count = var.registry_policy == null ? 0 : 1
}

resource "aws_ecr_registry_scanning_configuration" "registry_scanning" {
  count = var.registry_scanning == null ? 0 : 1
}

resource "aws_ecr_replication_configuration" "registry_replication" {
  count = var.registry_replication == null ? 0 : 1

  replication_configuration {}
}

resource "aws_ecr_pull_through_cache_rule" "registry_caches" {
  for_each              = var.registry_caches
  ecr_repository_prefix = coalesce(each.value.ecr_repository_prefix, each.key)
}
