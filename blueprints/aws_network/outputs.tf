output "name" {
  description = "The network's name."
  value       = var.name
}

output "cidr_block" {
  description = "The VPC's IPv4 range."
  value       = aws_vpc.this.cidr_block
}

output "subnet_ids" {
  description = "The ids of each tier's subnets, in the order of `zones`."
  value       = local.subnet_ids

  precondition {
    condition     = alltrue([for count in local.zone_counts : count <= length(var.zones)])
    error_message = "Name a zone in zones for each range of a tier."
  }
}

output "route_table_ids" {
  description = "The ids of each tier's route tables, as gateway endpoints need them."
  value       = { for key, subnet in local.subnets : subnet.tier => aws_route_table.route_tables[key].id... }

  # Here and not on the routes, of which a misspelt tier would make none.
  precondition {
    condition     = length(setsubtract(flatten(values(var.routes)[*].tiers), keys(var.subnets))) == 0
    error_message = "Each of a route's tiers must be a key of subnets."
  }
}
