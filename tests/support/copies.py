"""A copy of the project, to drop a plug-in into."""

import shutil

from anno.paths import CHECKOUT

PLUGINS = CHECKOUT / "tests" / "plugins"


def copy_project(target):
    for folder in ("anno", "templates", "static", "series", "tests"):
        shutil.copytree(CHECKOUT / folder, target / folder)
    shutil.copy(CHECKOUT / "pyproject.toml", target)
    return target
