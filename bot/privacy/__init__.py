"""User data export, erasure and retention."""
