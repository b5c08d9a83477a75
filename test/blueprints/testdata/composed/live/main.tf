terraform {
  required_providers {
    sky = { source = "hashicorp/sky" }
  }
}

module "worker" {
  source = "../modules/worker"

  group    = "g"
  region   = "north"
  tags     = { team = "red" }
  image    = "web"
  sidecars = [{ name = "log", port = [{ number = 514 }] }]
  access   = { name = "base" }
  alert    = { keys = { a = { secret = "hush" } } }
  pagers   = { night = { team = "blue", group = "p", level = null } }
}

module "outer" {
  source = "../modules/outer"

  worker = { group = "o", loudness = 1 }
}

output "levels" {
  value = [module.worker.alert.this.level, module.worker.pagers["night"].this.level, module.outer.worker.alert.this.level]
}
