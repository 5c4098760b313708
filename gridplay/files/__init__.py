"""Reading and writing: runs, Q-tables from elsewhere, exports."""
