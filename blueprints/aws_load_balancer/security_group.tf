locals {
  # A gateway load balancer takes no security group.
  has_security_group = var.create_security_group && !local.is_gateway

  transports = { UDP = ["udp"], QUIC = ["udp"], TCP_UDP = ["tcp", "udp"], TCP_QUIC = ["tcp", "udp"] }
  openings = !local.has_security_group ? {} : merge(flatten([
    for listener, port in local.ports : [
      for client, cidr in var.clients : {
        for transport in lookup(local.transports, local.protocols[listener], ["tcp"]) :
        "${client}-${listener}-${transport}" => { cidr = cidr, port = port, transport = transport }
      }
    ]
  ])...)
}

resource "aws_security_group" "security_group" {
  count  = local.has_security_group ? 1 : 0
  vpc_id = var.vpc_id

  # Inline rules would remove those below.
  ingress = null
  egress  = null

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_vpc_security_group_ingress_rule" "client_rules" {
  for_each          = local.openings
  security_group_id = aws_security_group.security_group[0].id
  ip_protocol       = each.value.transport
  from_port         = each.value.port
  to_port           = each.value.port
  cidr_ipv4         = can(regex(":", each.value.cidr)) ? null : each.value.cidr
  cidr_ipv6         = can(regex(":", each.value.cidr)) ? each.value.cidr : null
}

resource "aws_vpc_security_group_ingress_rule" "ingress" {
  for_each          = var.ingress
  security_group_id = aws_security_group.security_group[0].id
}

resource "aws_vpc_security_group_egress_rule" "egress" {
  for_each          = var.egress
  security_group_id = aws_security_group.security_group[0].id
}
