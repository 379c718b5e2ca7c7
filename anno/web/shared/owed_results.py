"""No page reads a round's results or members before they have all been written."""

from flask import Flask, request

from anno.services.game import results

# The room must not wait for them, and the way to a backup must stay open while nothing can be written.
_READ_NO_RESULTS = (None, "assets", "joining", "phones", "master", "accounts", "restoring")


def install(app: Flask) -> None:
    @app.before_request
    def record_them_first() -> None:
        if request.blueprint not in _READ_NO_RESULTS:
            results.record_owed()
