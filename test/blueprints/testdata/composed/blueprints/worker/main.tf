resource "sky_queue" "this" {
  policy = one(data.sky_image.access[*].name)
}

module "alert" {
  source = "../warning"
  group  = sky_queue.this.group
}

module "pagers" {
  source   = "../warning"
  for_each = var.pagers
  zone     = each.value.team
}

resource "sky_service" "job" {
  task {
    name = "main"
  }

  dynamic "rule" {
    for_each = ["a", "b"]

    content {
      host = rule.value
    }
  }
}

data "sky_image" "access" {
  count = var.access == null ? 0 : 1
}
