"""What opens over a screen and takes all input until it closes."""
