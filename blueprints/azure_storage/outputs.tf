output "name" {
  description = "The storage account's name."
  value       = azurerm_storage_account.this.name
}
