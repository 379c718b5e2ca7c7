"""A lesson in play: its plan, its rounds, moves, drafts, results and points."""
