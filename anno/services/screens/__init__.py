"""What a live screen is drawn from, and who may see it."""
