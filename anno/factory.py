"""The Flask application."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Config, Flask
from sqlalchemy import URL, make_url

from anno import web
from anno.formats.limits import MAX_UPLOAD, MEGABYTE
from anno.models import db, engine, schema, soundness
from anno.paths import bundled, default_data
from anno.services.accounts.teachers import secret_key


def create_app(data: Path | str | None = None, **config: Any) -> Flask:
    folder = Path(data or default_data()).resolve()
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    app = Flask("anno", instance_path=str(folder), template_folder=bundled("templates"), static_folder=None)
    app.config.update(
        ANNO_DATABASE_URL=os.environ.get("ANNO_DATABASE_URL"),
        ANNO_PUBLIC_URL=os.environ.get("ANNO_PUBLIC_URL", "").rstrip("/"),
        ANNO_HOST="0.0.0.0",
        ANNO_PORT=8000,
    )
    app.config.update(config)
    _configure_requests(app.config)
    _configure_cookies(app.config)
    _open_database(app, folder)
    web.install(app)
    return app


def _configure_requests(config: Config) -> None:
    config.update(
        ANNO_PREFIX=urlsplit(config["ANNO_PUBLIC_URL"]).path,
        MAX_CONTENT_LENGTH=MAX_UPLOAD + MEGABYTE,
        MAX_FORM_MEMORY_SIZE=MAX_UPLOAD,
        MAX_FORM_PARTS=20_000,
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,  # It compares the referrer with a Host header that a proxy may have changed.
    )


def _configure_cookies(config: Config) -> None:
    public = urlsplit(config["ANNO_PUBLIC_URL"])
    config.update(PERMANENT_SESSION_LIFETIME=timedelta(days=400), SESSION_REFRESH_EACH_REQUEST=False)
    for cookie in ("SESSION", "REMEMBER"):
        config[f"{cookie}_COOKIE_NAME"] = f"anno_{cookie.lower()}"
        config[f"{cookie}_COOKIE_PATH"] = public.path or "/"
        config[f"{cookie}_COOKIE_SAMESITE"] = "Lax"
        config[f"{cookie}_COOKIE_SECURE"] = public.scheme == "https"


def _open_database(app: Flask, folder: Path) -> None:
    address = app.config["ANNO_DATABASE_URL"]
    app.config.update(
        SQLALCHEMY_DATABASE_URI=database_url(address, folder),
        SQLALCHEMY_ENGINE_OPTIONS={"pool_size": 16, "pool_use_lifo": True, "pool_pre_ping": bool(address)},
    )
    if not address:
        soundness.check_whole(folder / soundness.DATABASE)
    db.init_app(app)
    with app.app_context():
        engine.configure(db.engine)
        schema.migrate(db.engine)
        app.secret_key = secret_key()


def database_url(given: str | None, folder: Path) -> URL:
    if not given:
        return URL.create("sqlite", database=str(folder / soundness.DATABASE))
    url = make_url(given)
    return url.set(drivername="postgresql+psycopg") if url.drivername in ("postgres", "postgresql") else url
