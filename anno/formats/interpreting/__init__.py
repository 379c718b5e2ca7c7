"""The last step: a Source becomes cards, or a sheet becomes a class list."""
