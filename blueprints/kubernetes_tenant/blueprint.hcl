example = { name = "shop" }
require = ["name"]
share   = ["labels"]

input "name" {
  from        = "metadata.name"
  description = "The name of the namespace."
}

input "labels" {
  from        = "metadata.labels"
  description = "Labels for the namespace and for all that this module puts into it."
}

input "quota" {
  from        = "resource_quota.spec.hard"
  description = "The most that the namespace may use, such as `{ pods = 50 }`. `services.loadbalancers` and `services.nodeports` are 0 unless you set them, and null lifts a limit."
}

input "container_limits" {
  from        = "limit_range.spec.limit"
  description = "The bounds of each container, and what it gets if it names no resources."
}

input "container_limits.default_request" { default = { cpu = "100m", memory = "128Mi" } }
input "container_limits.default" { default = { memory = "512Mi" } }
input "limit_range.limits" { adds = "limit_range.spec.limit" }

input "allow_ingress" {
  adds        = "isolation.spec.ingress"
  description = "More traffic that every pod may receive, as rules of a network policy."
}

input "allow_egress" {
  adds        = "isolation.spec.egress"
  description = "More traffic that every pod may send, as rules of a network policy."
}

input "role_bindings" {
  description = "Who has which role in the namespace. A key names one of `roles`, or else a cluster role such as `view`, `edit` or `admin`."
}

input "role_bindings.groups" {
  type        = list(string)
  default     = []
  description = "The groups that get the role. `subject` takes users and service accounts."
}

input "role_bindings.subject" { adds = "role_bindings.subject" }
