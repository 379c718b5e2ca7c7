"""What a teacher or a pupil reads afterwards. Nothing here changes anything."""
