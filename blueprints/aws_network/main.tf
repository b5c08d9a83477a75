resource "aws_vpc" "this" {
  tags = merge({ Name = var.name }, var.tags)
}

resource "aws_vpc_ipv4_cidr_block_association" "more_cidr_blocks" {
  for_each = var.more_cidr_blocks
  vpc_id   = aws_vpc.this.id
}

locals {
  # A tier with no ranges takes them from an IPAM pool, in every zone.
  zone_counts = {
    for tier, settings in var.subnets :
    tier => length(coalescelist(settings.cidr_blocks, settings.ipv6_prefixes, var.zones, [null]))
  }

  # A tier has one subnet in each zone. The keys, such as "private-eu-west-1a", stay when a tier or a zone is added.
  subnets = merge([
    for tier, settings in var.subnets : {
      for index, zone in var.zones :
      "${tier}-${zone}" => merge(settings, { tier = tier, zone = zone, index = index })
      if index < local.zone_counts[tier]
    }
  ]...)
  subnet_ids = {
    for tier in keys(var.subnets) : tier => [
      for zone in var.zones : aws_subnet.subnets["${tier}-${zone}"].id
      if contains(keys(local.subnets), "${tier}-${zone}")
    ]
  }
}

# Not even a public subnet gives out public addresses, unless map_public_ip_on_launch asks for it.
resource "aws_subnet" "subnets" {
  for_each             = local.subnets
  vpc_id               = aws_vpc.this.id
  availability_zone    = can(regex("-az\\d+$", each.value.zone)) ? null : each.value.zone
  availability_zone_id = can(regex("-az\\d+$", each.value.zone)) ? each.value.zone : null
  cidr_block           = length(each.value.cidr_blocks) == 0 ? null : each.value.cidr_blocks[each.value.index]
  ipv6_cidr_block = length(each.value.ipv6_prefixes) == 0 ? null : cidrsubnet(
    aws_vpc.this.ipv6_cidr_block,
    64 - split("/", aws_vpc.this.ipv6_cidr_block)[1],
    each.value.ipv6_prefixes[each.value.index],
  )
  tags       = merge(var.tags, { Name = "${var.name}-${each.key}" }, each.value.tags)
  depends_on = [aws_vpc_ipv4_cidr_block_association.more_cidr_blocks]
}

# AWS gives a new VPC a security group that allows traffic. Managed with no rules, it allows none.
resource "aws_default_security_group" "default_security_group" {
  count  = var.manage_default_security_group ? 1 : 0
  vpc_id = aws_vpc.this.id
}

resource "aws_default_network_acl" "default_acl" {
  count                  = var.default_acl == null ? 0 : 1
  default_network_acl_id = aws_vpc.this.default_network_acl_id

  lifecycle {
    # AWS puts every subnet that has no other ACL into this one.
    ignore_changes = [subnet_ids]
  }
}

resource "aws_network_acl" "acls" {
  for_each   = var.acls
  vpc_id     = aws_vpc.this.id
  subnet_ids = local.subnet_ids[each.key]
}

resource "aws_vpc_dhcp_options" "dhcp" {
  count = var.dhcp == null ? 0 : 1
}

resource "aws_vpc_dhcp_options_association" "dhcp_association" {
  count           = length(aws_vpc_dhcp_options.dhcp)
  vpc_id          = aws_vpc.this.id
  dhcp_options_id = aws_vpc_dhcp_options.dhcp[0].id
}

# The key of each subnet group is the tier whose subnets it holds.
resource "aws_db_subnet_group" "database_groups" {
  for_each   = var.database_groups
  name       = each.value.name_prefix != null ? null : coalesce(each.value.name, lower("${var.name}-${each.key}"))
  subnet_ids = local.subnet_ids[each.key]
}

resource "aws_elasticache_subnet_group" "cache_groups" {
  for_each   = var.cache_groups
  name       = coalesce(each.value.name, lower("${var.name}-${each.key}"))
  subnet_ids = local.subnet_ids[each.key]
}

resource "aws_redshift_subnet_group" "redshift_groups" {
  for_each   = var.redshift_groups
  name       = coalesce(each.value.name, lower("${var.name}-${each.key}"))
  subnet_ids = local.subnet_ids[each.key]
}

resource "aws_vpc_block_public_access_exclusion" "public_access_exclusions" {
  for_each  = var.public_access_exclusions
  vpc_id    = each.value.subnet == null ? aws_vpc.this.id : null
  subnet_id = each.value.subnet == null ? null : aws_subnet.subnets[each.value.subnet].id
}

# These two belong to the whole region. Set each in one call only.
resource "aws_vpc_block_public_access_options" "region_public_access" {
  count = var.region_public_access == null ? 0 : 1
}

resource "aws_default_vpc" "region_default_vpc" {
  count = var.region_default_vpc == null ? 0 : 1
}
