"""Computer players, which read only their own view and send ordinary commands."""
