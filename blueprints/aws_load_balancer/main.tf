resource "aws_lb" "this" {
  security_groups = setunion(aws_security_group.security_group[*].id, var.security_groups)

  # Only an application load balancer reads headers.
  drop_invalid_header_fields = var.load_balancer_type == "application" ? var.drop_invalid_header_fields : null

  lifecycle {
    precondition {
      condition     = local.has_security_group || length(var.clients) == 0
      error_message = "clients has no effect without the module's own security group."
    }
  }
}

resource "aws_lb_target_group" "target_groups" {
  for_each = var.target_groups
  vpc_id   = each.value.target_type == "lambda" ? null : coalesce(each.value.vpc_id, var.vpc_id)

  lifecycle {
    # A group that a listener uses cannot be deleted. Leave out its name, so that old and new can both exist.
    create_before_destroy = true
  }
}

# A function must allow the load balancer before it can be a target.
resource "aws_lambda_permission" "function_permissions" {
  for_each = {
    for key, target in var.targets : key => target.target_id
    if var.target_groups[target.target_group].target_type == "lambda"
  }

  function_name = regex(":function:([^:]+)", each.value)[0]
  qualifier     = regex(":function:[^:]+(?::(.+))?$", each.value)[0]
  action        = "lambda:InvokeFunction"
  principal     = "elasticloadbalancing.amazonaws.com"
  source_arn    = aws_lb_target_group.target_groups[var.targets[each.key].target_group].arn
}

resource "aws_lb_target_group_attachment" "targets" {
  for_each         = var.targets
  target_group_arn = aws_lb_target_group.target_groups[each.value.target_group].arn
  depends_on       = [aws_lambda_permission.function_permissions]
}

resource "aws_route53_record" "records" {
  for_each = var.records
  name     = coalesce(each.value.name, each.key)
  records  = null
  ttl      = null

  alias {
    name    = aws_lb.this.dns_name
    zone_id = aws_lb.this.zone_id
  }
}

resource "aws_wafv2_web_acl_association" "firewall" {
  count        = var.firewall == null ? 0 : 1
  resource_arn = aws_lb.this.arn
}
