output "name" {
  description = "The name of the deployment and of its service."
  value       = kubernetes_service_v1.service.metadata[0].name
}

output "namespace" {
  description = "The namespace of all its objects."
  value       = kubernetes_service_v1.service.metadata[0].namespace
}

output "host" {
  description = "The name by which other pods reach the service."
  value       = "${kubernetes_service_v1.service.metadata[0].name}.${var.namespace}.svc"
}

output "selector" {
  description = "The labels that select its pods."
  value       = local.selector
}
