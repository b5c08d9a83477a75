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
}
