"""Defaults that follow the world: from its traits to a table's or a network's settings."""
