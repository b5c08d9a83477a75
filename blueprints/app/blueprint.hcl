example = { name = "web", image = "nginxinc/nginx-unprivileged:1.27" }

# These blocks are repeated, and still take the caller's settings: the main port's, and those of every host.
open = [
  "kubernetes_deployment_v1.this.spec.template.spec.container.port",
  "kubernetes_service_v1.service.spec.port",
  "kubernetes_ingress_v1.ingress.spec.rule",
]

input "sidecars" {
  adds        = "spec.template.spec.container"
  description = "More containers for each pod."
}

input "sidecars.security_context" {
  description = "The container's own security context. `{}` turns the restricted one off."
  default = {
    allow_privilege_escalation = false
    read_only_root_filesystem  = true
    run_as_non_root            = true
    capabilities               = { drop = ["ALL"] }
    seccomp_profile            = { type = "RuntimeDefault" }
  }
}

input "ingress.hosts" {
  type        = list(string)
  default     = []
  description = "The host names that lead to the service."
}

input "ingress.tls" {
  type        = bool
  default     = true
  description = "Whether `hosts` are served with TLS, by the certificate in the secret NAME-tls. `spec.tls` names others."
}

# main.tf writes these blocks, and callers can add their own at the usual paths.
input "spec.template.spec.security_context" { adds = "spec.template.spec.security_context" }
input "spec.template.spec.volume" { adds = "spec.template.spec.volume" }
input "spec.template.spec.container.env" { adds = "spec.template.spec.container.env" }
input "spec.template.spec.container.env_from" { adds = "spec.template.spec.container.env_from" }
input "spec.template.spec.container.readiness_probe" { adds = "spec.template.spec.container.readiness_probe" }
input "spec.template.spec.container.resources" { adds = "spec.template.spec.container.resources" }
input "spec.template.spec.container.security_context" { adds = "spec.template.spec.container.security_context" }
input "spec.template.spec.container.volume_mount" { adds = "spec.template.spec.container.volume_mount" }
input "ingress.spec.tls" { adds = "ingress.spec.tls" }
