variable "level" {
  description = "How loud."
  type        = number
  default     = 3
}

variable "zone" {
  type    = string
  default = null
}

resource "sky_alarm" "this" {
  level = var.level
  zones = [coalesce(var.zone, trimspace(file("${path.module}/zone.txt")))]
}

resource "sky_key" "keys" {
  for_each = var.keys
}
