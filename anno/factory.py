"""The Flask application."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask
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
    app.config.update(ANNO_DATABASE_URL=os.environ.get("ANNO_DATABASE_URL"), ANNO_HOST="0.0.0.0", ANNO_PORT=8000)
    app.config.update({"ANNO_PUBLIC_URL": os.environ.get("ANNO_PUBLIC_URL", "").rstrip("/")} | config)
    public = urlsplit(app.config["ANNO_PUBLIC_URL"])
    app.config.update(
        ANNO_PREFIX=public.path,
        SQLALCHEMY_DATABASE_URI=database_url(app.config["ANNO_DATABASE_URL"], folder),
        SQLALCHEMY_ENGINE_OPTIONS={
            "pool_size": 16,
            "pool_use_lifo": True,
            "pool_pre_ping": bool(app.config["ANNO_DATABASE_URL"]),
        },
        MAX_CONTENT_LENGTH=MAX_UPLOAD + MEGABYTE,
        MAX_FORM_MEMORY_SIZE=MAX_UPLOAD,
        MAX_FORM_PARTS=20_000,
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,  # It compares the referrer with a Host header that a proxy may have changed.
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    for cookie in ("SESSION", "REMEMBER"):
        settings = {"NAME": f"anno_{cookie.lower()}", "PATH": public.path or "/", "SAMESITE": "Lax"}
        app.config.update({f"{cookie}_COOKIE_{name}": value for name, value in settings.items()})
        app.config[f"{cookie}_COOKIE_SECURE"] = public.scheme == "https"
    if not app.config["ANNO_DATABASE_URL"]:
        soundness.check_whole(folder / soundness.DATABASE)
    db.init_app(app)
    with app.app_context():
        engine.configure(db.engine)
        schema.migrate(db.engine)
        app.secret_key = secret_key()
    web.install(app)
    return app


def database_url(given: str | None, folder: Path) -> URL:
    if not given:
        return URL.create("sqlite", database=str(folder / soundness.DATABASE))
    url = make_url(given)
    return url.set(drivername="postgresql+psycopg") if url.drivername in ("postgres", "postgresql") else url
