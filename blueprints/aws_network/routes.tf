locals {
  public       = { for key, subnet in local.subnets : key => subnet if subnet.route == "internet" }
  private      = { for key, subnet in local.subnets : key => subnet if subnet.route == "nat" }
  connected    = merge(local.public, local.private)
  public_tiers = [for tier, settings in var.subnets : tier if settings.route == "internet"]

  # A gateway in each zone keeps the other zones connected when one fails.
  nat_zone_of = { for key, subnet in local.private : key => var.single_nat_gateway ? var.zones[0] : subnet.zone }
  nat_zones   = toset(values(local.nat_zone_of))
}

resource "aws_internet_gateway" "internet_gateway" {
  count  = length(local.public) > 0 ? 1 : 0
  vpc_id = aws_vpc.this.id
  tags   = merge(var.tags, { Name = var.name }, var.internet_gateway.tags)
}

resource "aws_egress_only_internet_gateway" "ipv6_gateway" {
  count  = anytrue([for subnet in local.private : length(subnet.ipv6_prefixes) > 0]) ? 1 : 0
  vpc_id = aws_vpc.this.id
}

resource "aws_eip" "nat_addresses" {
  for_each = setsubtract(local.nat_zones, keys(var.nat_allocation_ids))
  domain   = "vpc"
}

resource "aws_nat_gateway" "nat_gateways" {
  for_each      = local.nat_zones
  subnet_id     = aws_subnet.subnets["${coalesce(var.nat_tier, local.public_tiers...)}-${each.key}"].id
  allocation_id = merge({ for zone, ip in aws_eip.nat_addresses : zone => ip.id }, var.nat_allocation_ids)[each.key]
  tags          = merge(var.tags, { Name = "${var.name}-${each.key}" }, var.nat_gateways.tags)
  depends_on    = [aws_internet_gateway.internet_gateway]

  lifecycle {
    # Otherwise a new public tier could replace the gateways.
    precondition {
      condition     = var.nat_tier == null ? length(local.public_tiers) == 1 : contains(local.public_tiers, var.nat_tier)
      error_message = "NAT gateways need one tier with route = \"internet\". Of several, name it in nat_tier."
    }
  }
}

# A table for each subnet costs nothing, and lets a route change without moving the subnet to another table.
resource "aws_route_table" "route_tables" {
  for_each         = local.subnets
  vpc_id           = aws_vpc.this.id
  tags             = merge(var.tags, { Name = "${var.name}-${each.key}" }, var.route_tables.tags)
  route            = null # inline routes would remove those below
  propagating_vgws = null
}

resource "aws_route_table_association" "associations" {
  for_each       = local.subnets
  subnet_id      = aws_subnet.subnets[each.key].id
  route_table_id = aws_route_table.route_tables[each.key].id
  gateway_id     = null
}

resource "aws_route" "to_internet" {
  for_each = {
    for key, subnet in local.connected : key => subnet.route if subnet.ipv6_native != true
  }

  route_table_id         = aws_route_table.route_tables[each.key].id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = each.value == "internet" ? aws_internet_gateway.internet_gateway[0].id : null
  nat_gateway_id         = each.value == "nat" ? aws_nat_gateway.nat_gateways[local.nat_zone_of[each.key]].id : null
}

resource "aws_route" "to_ipv6_internet" {
  for_each = {
    for key, subnet in local.connected : key => subnet.route if length(subnet.ipv6_prefixes) > 0
  }

  route_table_id              = aws_route_table.route_tables[each.key].id
  destination_ipv6_cidr_block = "::/0"
  gateway_id                  = each.value == "internet" ? aws_internet_gateway.internet_gateway[0].id : null
  egress_only_gateway_id      = each.value == "nat" ? aws_egress_only_internet_gateway.ipv6_gateway[0].id : null
}

# DNS64 answers with addresses in this range, which only a NAT gateway can translate.
resource "aws_route" "to_nat64" {
  for_each = {
    for key, zone in local.nat_zone_of : key => zone if local.subnets[key].enable_dns64 == true
  }

  route_table_id              = aws_route_table.route_tables[each.key].id
  destination_ipv6_cidr_block = "64:ff9b::/96"
  nat_gateway_id              = aws_nat_gateway.nat_gateways[each.value].id
}

# Each entry is a route in every subnet of its tiers.
resource "aws_route" "routes" {
  for_each = merge([
    for name, route in var.routes : {
      for key, subnet in local.subnets : "${name}-${key}" => merge(route, { subnet = key })
      if contains(route.tiers, subnet.tier)
    }
  ]...)
  route_table_id = aws_route_table.route_tables[each.value.subnet].id
}

resource "aws_default_route_table" "default_route_table" {
  count                  = var.default_route_table == null ? 0 : 1
  default_route_table_id = aws_vpc.this.default_route_table_id
}

resource "aws_customer_gateway" "customer_gateways" {
  for_each = var.customer_gateways
}

resource "aws_vpn_gateway" "vpn_gateway" {
  count  = var.vpn_gateway == null ? 0 : 1
  vpc_id = aws_vpc.this.id
}

# For a gateway that exists already.
resource "aws_vpn_gateway_attachment" "vpn_attachment" {
  count  = var.vpn_attachment == null ? 0 : 1
  vpc_id = aws_vpc.this.id
}

resource "aws_vpn_gateway_route_propagation" "vpn_routes" {
  for_each       = toset([for key, subnet in local.subnets : key if subnet.vpn_routes])
  route_table_id = aws_route_table.route_tables[each.key].id
  vpn_gateway_id = one(concat(
    aws_vpn_gateway.vpn_gateway[*].id, aws_vpn_gateway_attachment.vpn_attachment[*].vpn_gateway_id,
  ))
}
