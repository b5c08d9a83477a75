share   = ["tags"]
example = { subnets = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"] }

# Each output slows every plan, so members that are only wiring have none.
outputs = ["id", "arn", "arn_suffix", "dns_name", "zone_id", "listeners", "records", "security_group", "target_groups"]

defaults = {
  load_balancer_type                     = "application"
  internal                               = true
  drop_invalid_header_fields             = true
  security_groups                        = []
  "egress.ip_protocol"                   = "-1"
  "records.type"                         = "A"
  "records.alias.evaluate_target_health" = true
}

input "listeners.default_action" {
  adds        = "listeners.default_action"
  description = "Any actions, in place of `target_group`. They can read this module's `target_groups` output."
}

input "listeners.target_group" {
  type        = string
  default     = null
  description = "The key of the target group that gets the requests."
}

input "listeners.redirect_to_https" {
  type        = bool
  default     = false
  description = "Makes this an HTTP listener that only redirects to port 443."
}

input "rules.action" {
  adds        = "rules.action"
  description = "Any actions, in place of `target_group`."
}

input "rules.target_group" {
  type    = string
  default = null
}

input "rules.listener" { type = string }
input "certificates.listener" { type = string }
input "targets.target_group" { type = string }
