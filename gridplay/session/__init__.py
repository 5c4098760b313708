"""The worker process: it owns the run, obeys commands and sends snapshots."""
