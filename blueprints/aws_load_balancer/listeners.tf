locals {
  is_gateway = var.load_balancer_type == "gateway"

  # A listener uses TLS unless it names another protocol. One of a gateway has neither protocol nor port.
  protocols = {
    for key, listener in var.listeners : key => local.is_gateway ? null : coalesce(
      listener.protocol, listener.redirect_to_https ? "HTTP" : var.load_balancer_type == "network" ? "TLS" : "HTTPS",
    )
  }
  ports = {
    for key, listener in var.listeners :
    key => local.is_gateway ? null : coalesce(listener.port, local.protocols[key] == "HTTP" ? 80 : 443)
  }
}

resource "aws_lb_listener" "listeners" {
  for_each          = var.listeners
  load_balancer_arn = aws_lb.this.arn
  protocol          = local.protocols[each.key]
  port              = local.ports[each.key]

  # The default of AWS still takes TLS 1.0.
  ssl_policy = (
    local.protocols[each.key] == "HTTPS" || local.protocols[each.key] == "TLS" ?
    coalesce(each.value.ssl_policy, "ELBSecurityPolicy-TLS13-1-2-Res-2021-06") : null
  )

  dynamic "default_action" {
    for_each = each.value.target_group[*]
    content {
      type             = "forward"
      target_group_arn = aws_lb_target_group.target_groups[default_action.value].arn
    }
  }

  dynamic "default_action" {
    for_each = each.value.redirect_to_https ? ["HTTPS"] : []
    content {
      type = "redirect"
      redirect {
        protocol    = default_action.value
        port        = 443
        status_code = "HTTP_301"
      }
    }
  }
}

resource "aws_lb_listener_rule" "rules" {
  for_each     = var.rules
  listener_arn = aws_lb_listener.listeners[each.value.listener].arn

  dynamic "action" {
    for_each = each.value.target_group[*]
    content {
      type             = "forward"
      target_group_arn = aws_lb_target_group.target_groups[action.value].arn
    }
  }
}

resource "aws_lb_listener_certificate" "certificates" {
  for_each     = var.certificates
  listener_arn = aws_lb_listener.listeners[each.value.listener].arn
}
