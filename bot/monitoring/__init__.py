"""The health check and metrics. Imported only if METRICS_PORT is set."""
