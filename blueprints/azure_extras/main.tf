locals {
  name = basename(var.resource_id)
}

# A lock also covers what lies inside the resource, so it is made last and removed first.
resource "azurerm_management_lock" "this" {
  count      = var.lock == null ? 0 : 1
  name       = coalesce(var.lock_name, "lock-${local.name}")
  scope      = var.resource_id
  lock_level = var.lock

  depends_on = [
    azurerm_role_assignment.role_assignments,
    azurerm_monitor_diagnostic_setting.diagnostics,
    azurerm_private_endpoint.private_endpoints,
  ]
}

resource "azurerm_role_assignment" "role_assignments" {
  for_each = var.role_assignments
  scope    = each.value.on == null ? var.resource_id : var.parts[each.value.on]
}

resource "azurerm_monitor_diagnostic_setting" "diagnostics" {
  for_each           = var.diagnostics
  name               = coalesce(each.value.name, each.key)
  target_resource_id = each.value.on == null ? var.resource_id : var.parts[each.value.on]
}

resource "azurerm_private_endpoint" "private_endpoints" {
  for_each = var.private_endpoints
  name     = coalesce(each.value.name, "pe-${local.name}-${each.key}")

  private_service_connection {
    name                           = coalesce(each.value.private_service_connection.name, local.name)
    private_connection_resource_id = var.resource_id
    # Azure takes an id or an alias, not both.
    private_connection_resource_alias = null
  }
}

resource "azurerm_private_endpoint_application_security_group_association" "endpoint_groups" {
  for_each = merge([
    for key, endpoint in var.private_endpoints : {
      for name, id in endpoint.application_security_group_ids : "${key}/${name}" => { endpoint = key, id = id }
    }
  ]...)
  private_endpoint_id           = azurerm_private_endpoint.private_endpoints[each.value.endpoint].id
  application_security_group_id = each.value.id
}
