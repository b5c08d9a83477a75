resource "azurerm_virtual_network" "this" {
  # Inline subnets would remove those of the resource below.
  subnet = null
}

resource "azurerm_subnet" "subnets" {
  for_each             = var.subnets
  name                 = coalesce(each.value.name, each.key)
  resource_group_name  = azurerm_virtual_network.this.resource_group_name
  virtual_network_name = azurerm_virtual_network.this.name
}

resource "azurerm_network_security_group" "security_groups" {
  for_each = var.security_groups
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
}

resource "azurerm_route_table" "route_tables" {
  for_each = var.route_tables
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
}

# A subnet names these by key, not by id, so that Terraform knows the associations before any id is known.

resource "azurerm_subnet_network_security_group_association" "security_group_links" {
  for_each  = { for key, subnet in var.subnets : key => subnet.security_group if subnet.security_group != null }
  subnet_id = azurerm_subnet.subnets[each.key].id
  network_security_group_id = (
    contains(keys(var.security_groups), each.value) ?
    azurerm_network_security_group.security_groups[each.value].id : var.existing_ids[each.value]
  )
}

resource "azurerm_subnet_route_table_association" "route_table_links" {
  for_each  = { for key, subnet in var.subnets : key => subnet.route_table if subnet.route_table != null }
  subnet_id = azurerm_subnet.subnets[each.key].id
  route_table_id = (
    contains(keys(var.route_tables), each.value) ?
    azurerm_route_table.route_tables[each.value].id : var.existing_ids[each.value]
  )
}

resource "azurerm_subnet_nat_gateway_association" "nat_gateway_links" {
  for_each  = { for key, subnet in var.subnets : key => subnet.nat_gateway if subnet.nat_gateway != null }
  subnet_id = azurerm_subnet.subnets[each.key].id
  nat_gateway_id = (
    contains(keys(var.nat_gateways), each.value) ?
    azurerm_nat_gateway.nat_gateways[each.value].id : var.existing_ids[each.value]
  )
}

resource "azurerm_nat_gateway" "nat_gateways" {
  for_each = var.nat_gateways
  name     = coalesce(each.value.name, "${var.name}-${each.key}")
}

# A gateway does nothing without an address, which must be of its own kind and zones.
resource "azurerm_public_ip" "nat_addresses" {
  for_each          = azurerm_nat_gateway.nat_gateways
  name              = each.value.name
  allocation_method = "Static"
  sku               = each.value.sku_name
  zones             = each.value.zones
}

resource "azurerm_nat_gateway_public_ip_association" "nat_address_links" {
  for_each             = azurerm_nat_gateway.nat_gateways
  nat_gateway_id       = each.value.id
  public_ip_address_id = azurerm_public_ip.nat_addresses[each.key].id
}

resource "azurerm_virtual_network_peering" "peerings" {
  for_each             = var.peerings
  name                 = coalesce(each.value.name, each.key)
  resource_group_name  = azurerm_virtual_network.this.resource_group_name
  virtual_network_name = azurerm_virtual_network.this.name
  # A peering can name subnets, and Azure refuses it while one is being changed.
  depends_on = [azurerm_subnet.subnets]
}

# A peering carries traffic only when the other network has one that leads back. What must match is mirrored.
resource "azurerm_virtual_network_peering" "return_peerings" {
  for_each                               = var.return_peerings
  name                                   = coalesce(each.value.name, var.name)
  resource_group_name                    = split("/", var.peerings[each.key].remote_virtual_network_id)[4]
  virtual_network_name                   = basename(var.peerings[each.key].remote_virtual_network_id)
  remote_virtual_network_id              = azurerm_virtual_network.this.id
  only_ipv6_peering_enabled              = var.peerings[each.key].only_ipv6_peering_enabled
  peer_complete_virtual_networks_enabled = var.peerings[each.key].peer_complete_virtual_networks_enabled
  local_subnet_names                     = var.peerings[each.key].remote_subnet_names
  remote_subnet_names                    = var.peerings[each.key].local_subnet_names
  depends_on                             = [azurerm_subnet.subnets]

  allow_gateway_transit = coalesce(
    each.value.allow_gateway_transit, var.peerings[each.key].use_remote_gateways, false
  )
}

module "extras" {
  source              = "../azure_extras"
  resource_id         = azurerm_virtual_network.this.id
  location            = azurerm_virtual_network.this.location
  resource_group_name = azurerm_virtual_network.this.resource_group_name
  parts               = { for key, subnet in azurerm_subnet.subnets : "subnets/${key}" => subnet.id }

  # The lock would keep these from being changed or deleted, so it comes after them.
  depends_on = [
    azurerm_virtual_network_peering.peerings,
    azurerm_subnet_network_security_group_association.security_group_links,
    azurerm_subnet_route_table_association.route_table_links,
    azurerm_subnet_nat_gateway_association.nat_gateway_links,
  ]
}
