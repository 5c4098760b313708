"""Choosing actions, learning from them, and the exact answers to compare with."""
