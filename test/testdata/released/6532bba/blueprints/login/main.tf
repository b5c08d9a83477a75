variable "team" { type = string }

resource "random_pet" "this" {
  prefix = trimspace(templatefile("${path.module}/prefix.tftpl", { team = var.team }))
}

resource "random_string" "token" {
  count = var.token == null ? 0 : 1
}
