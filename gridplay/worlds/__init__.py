"""The rules of each world. Nothing here learns or draws."""
