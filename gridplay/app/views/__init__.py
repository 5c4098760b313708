"""Views draw a snapshot into a rectangle. They know no worker and take no input."""
