output "name" {
  description = "The name of the namespace. What reads it waits until the quota, the limits and the isolation are in place."
  value       = local.namespace

  depends_on = [
    kubernetes_resource_quota_v1.resource_quota,
    kubernetes_limit_range_v1.limit_range,
    kubernetes_network_policy_v1.isolation,
  ]
}
