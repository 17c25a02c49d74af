"""The plugin's own pages, and the routes that the `knowns` command calls."""
