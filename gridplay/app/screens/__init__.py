"""Screens arrange panels."""
