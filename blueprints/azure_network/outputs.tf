output "name" {
  description = "The network's name."
  value       = azurerm_virtual_network.this.name
}
