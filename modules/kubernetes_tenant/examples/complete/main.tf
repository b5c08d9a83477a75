terraform {
  required_version = ">= 1.3"

  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = ">= 2.37"
    }
  }
}

module "shop" {
  source = "../.."

  name   = "store"
  labels = { team = "sales" }
  quota  = { pods = 50, "requests.cpu" = 8, "requests.memory" = "16Gi", "services.loadbalancers" = 1 }

  container_limits = {
    default = { cpu = "500m", memory = "512Mi" }
    max     = { cpu = 2, memory = "4Gi" }
  }
  limit_range = { limits = [{ type = "PersistentVolumeClaim", max = { storage = "50Gi" } }] }

  ingress_from = ["ingress-nginx", "monitoring"]
  allow_egress = [{ to = [{ ip_block = { cidr = "10.20.0.0/16" } }], ports = [{ port = 5432, protocol = "TCP" }] }]

  network_policies = {
    payments = {
      spec = {
        policy_types = ["Egress"]
        pod_selector = { match_labels = { "app.kubernetes.io/name" = "checkout" } }
        egress       = [{ to = [{ ip_block = { cidr = "10.30.0.0/24" } }], ports = [{ port = 443, protocol = "TCP" }] }]
      }
    }
  }

  roles = {
    deployer = { rule = [{ api_groups = ["apps"], resources = ["deployments"], verbs = ["get", "list", "patch"] }] }
  }

  role_bindings = {
    edit     = { groups = ["sales-developers"] }
    view     = { groups = ["support"], subject = [{ kind = "User", name = "auditor@example.com" }] }
    deployer = { subject = [{ kind = "ServiceAccount", name = "runner", namespace = "ci" }] }
  }
}

output "namespace" {
  description = "The name of the namespace."
  value       = module.shop.name
}
