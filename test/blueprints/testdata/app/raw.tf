locals {
  selector = { "app.kubernetes.io/name" = "shop" }
  labels   = { "app.kubernetes.io/name" = "shop", "app.kubernetes.io/managed-by" = "terraform", team = "sales" }
}

resource "kubernetes_deployment_v1" "raw" {
  metadata {
    name      = "shop"
    namespace = "prod"
    labels    = local.labels
  }
  spec {
    selector { match_labels = local.selector }
    template {
      metadata { labels = local.labels }
      spec {
        container {
          name  = "shop"
          image = "shop:1"
          env {
            name  = "TOKEN"
            value = sensitive("hush")
          }
          env_from {
            config_map_ref { name = "shop-flags" }
          }
          env_from {
            config_map_ref { name = "shop-urls" }
          }
          port {
            name           = "http"
            container_port = 8080
          }
          resources { limits = { memory = "1Gi" } }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "raw" {
  metadata {
    name      = "shop"
    namespace = "prod"
    labels    = local.labels
  }
  spec {
    type     = "NodePort"
    selector = local.selector
    port {
      port        = 80
      target_port = "http"
    }
  }
}

resource "kubernetes_config_map_v1" "flags" {
  metadata {
    name      = "shop-flags"
    namespace = "prod"
    labels    = local.labels
  }
  data      = { BETA = "1" }
  immutable = true
}

resource "kubernetes_config_map_v1" "urls" {
  metadata {
    name      = "shop-urls"
    namespace = "prod"
    labels    = local.labels
  }
  data = { API = "api.example.com" }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "raw" {
  metadata {
    name      = "shop"
    namespace = "prod"
    labels    = local.labels
  }
  spec {
    min_replicas = 2
    max_replicas = 9
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "shop"
    }
  }
}

resource "kubernetes_ingress_v1" "raw" {
  metadata {
    name      = "shop"
    namespace = "prod"
    labels    = local.labels
  }
  spec {
    ingress_class_name = "nginx"
    rule {
      host = "shop.example.com"
      http {
        path {
          path = "/"
          backend {
            service {
              name = "shop"
              port { number = 80 }
            }
          }
        }
      }
    }
  }
}
