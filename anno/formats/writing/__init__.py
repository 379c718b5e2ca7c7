"""Cards and scores become bytes."""
