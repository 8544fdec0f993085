"""Vault exports, password lists and configuration files as batches of secrets."""
