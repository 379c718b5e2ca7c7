"""The first step of reading: bytes become text, or sheets of cells."""
