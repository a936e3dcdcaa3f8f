"""Read-only installation checks, which are safe to run beside a running bot."""
