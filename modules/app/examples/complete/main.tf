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

  name        = "shop"
  image       = "nginxinc/nginx-unprivileged:1.27"
  labels      = { team = "sales" }
  env         = { LOG_LEVEL = "info" }
  ports       = { status = 8081 }
  health_path = "/"
  resources   = { requests = { cpu = "100m", memory = "128Mi" }, limits = { memory = "256Mi" } }

  sidecars = [{
    name  = "exporter"
    image = "nginx/nginx-prometheus-exporter:1.4.0"
    args  = ["--nginx.scrape-uri=http://localhost:8081/stub_status"]
    port  = [{ name = "metrics", container_port = 9113 }]
  }]

  ingress = {
    hosts = ["shop.example.com", "www.shop.example.com"]
    spec  = { ingress_class_name = "nginx" }
  }

  autoscaler = {
    spec = {
      min_replicas = 2
      max_replicas = 10
      metric = [{
        type     = "Resource"
        resource = { name = "cpu", target = { type = "Utilization", average_utilization = 70 } }
      }]
    }
  }

  config_maps     = { features = { data = { NEW_CHECKOUT = "on" } } }
  service_account = {}

  # Every other setting is at its usual path.
  spec = {
    template = {
      spec = {
        node_selector = { "kubernetes.io/os" = "linux" }
        container = {
          env = [{ name = "POD_NAME", value_from = { field_ref = { field_path = "metadata.name" } } }]
        }
      }
    }
  }
}

output "host" {
  description = "The name by which other pods reach the shop."
  value       = module.shop.host
}
