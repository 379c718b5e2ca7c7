"""The names that the importable Anno offers to programs.

To list a release, run this file with that release's Python, and keep what it prints as names.json beside its data.
"""

import importlib
import inspect
import json
import pkgutil
import re
import tempfile

import anno
from anno.cli import main
from anno.factory import create_app


def parameters(thing):
    """Each as it would be written, with "=" if it has a default, and "*" before the first that only a keyword gives."""
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    named = [one for one in found if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    return ["*" * (one.kind is one.KEYWORD_ONLY) + one.name + "=" * (one.default is not one.empty) for one in named]


def callables():
    found = {}
    for info in pkgutil.walk_packages(anno.__path__, "anno."):
        if "._" in info.name or info.name.startswith("anno.migrations"):
            continue
        for name, thing in vars(importlib.import_module(info.name)).items():
            if name.startswith("_") or type(thing).__name__ == "LocalProxy":
                continue
            if callable(thing) and getattr(thing, "__module__", None) == info.name:
                found[f"{info.name}:{name}"] = parameters(thing)
                methods = vars(thing).items() if inspect.isclass(thing) else ()
                for part, method in methods:
                    if inspect.isfunction(method) and not part.startswith("_"):
                        found[f"{info.name}:{name}.{part}"] = parameters(method)
    return found


def routes(app):
    """With the names of their arguments left out, since a caller never sees those."""
    return sorted(
        f"{method} {re.sub(r':?[a-z_]+>', '>', rule.rule)}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    )


def flags():
    return sorted(
        f"{name} {flag}" for name, command in main.commands.items() for one in command.params for flag in one.opts
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        names = {"routes": routes(create_app(folder)), "flags": flags()}
    names["callables"] = {name: " ".join(taken) for name, taken in callables().items()}
    print(json.dumps(names, indent=0))
