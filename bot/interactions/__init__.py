"""Routes component, modal and slash command interactions to their handlers."""
