"""Clock, scheduling, background tasks and errors. No Discord and no database."""
