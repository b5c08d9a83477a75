resource "kubernetes_namespace_v1" "this" {
  metadata {
    # The API server refuses a pod that falls short. With warn, it says so when the deployment is applied.
    labels = merge(var.labels, {
      "pod-security.kubernetes.io/enforce" = var.pod_security
      "pod-security.kubernetes.io/warn"    = var.pod_security
    })
  }
}

locals {
  namespace = kubernetes_namespace_v1.this.metadata[0].name

  # These two kinds of service open the cluster to the outside, and a load balancer costs money.
  quota = merge({ "services.loadbalancers" = "0", "services.nodeports" = "0" }, var.quota)
}

resource "kubernetes_resource_quota_v1" "resource_quota" {
  metadata {
    name      = "tenant"
    namespace = local.namespace
  }

  spec {
    hard = { for resource, most in local.quota : resource => most if most != null }
  }
}

# Under a quota of processor or memory, a container that names none is refused. This gives it defaults.
resource "kubernetes_limit_range_v1" "limit_range" {
  metadata {
    name      = "tenant"
    namespace = local.namespace
  }

  spec {
    limit { type = "Container" }
  }
}

resource "kubernetes_network_policy_v1" "isolation" {
  count = var.isolate ? 1 : 0

  metadata {
    name      = "isolation"
    namespace = local.namespace
  }

  spec {
    policy_types = ["Ingress", "Egress"]

    # An empty selector takes every pod.
    pod_selector {}

    dynamic "ingress" {
      for_each = concat([local.namespace], var.ingress_from)

      content {
        from {
          namespace_selector { match_labels = { "kubernetes.io/metadata.name" = ingress.value } }
        }
      }
    }

    egress {
      to {
        namespace_selector { match_labels = { "kubernetes.io/metadata.name" = local.namespace } }
      }
    }

    # Without DNS, pods could not even find each other.
    dynamic "egress" {
      for_each = ["UDP", "TCP"]

      content {
        to {
          namespace_selector { match_labels = { "kubernetes.io/metadata.name" = "kube-system" } }
        }

        ports {
          port     = 53
          protocol = egress.value
        }
      }
    }
  }
}

# Network policies add up, so each of these allows more to the pods that it selects.
resource "kubernetes_network_policy_v1" "network_policies" {
  for_each = var.network_policies

  metadata {
    name      = each.key
    namespace = local.namespace
  }
}

resource "kubernetes_role_v1" "roles" {
  for_each = var.roles

  metadata {
    name      = each.key
    namespace = local.namespace
  }
}

# A binding, unlike a cluster role binding, grants even a cluster role in this namespace only.
resource "kubernetes_role_binding_v1" "role_bindings" {
  for_each = var.role_bindings

  metadata {
    name      = each.key
    namespace = local.namespace
  }

  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = contains(keys(var.roles), each.key) ? "Role" : "ClusterRole"
    name      = contains(keys(var.roles), each.key) ? kubernetes_role_v1.roles[each.key].metadata[0].name : each.key
  }

  dynamic "subject" {
    for_each = each.value.groups

    content {
      api_group = "rbac.authorization.k8s.io"
      kind      = "Group"
      name      = subject.value
    }
  }
}
