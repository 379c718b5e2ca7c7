"""Teachers, and the data as a whole: signing in, colleagues, backups."""
