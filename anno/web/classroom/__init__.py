"""A lesson in play: joining, the phones, the projector and the console."""
