"""Styles and scripts, as they are joined, minified and versioned on their way out."""

import re
from urllib.parse import urljoin

import pytest

from anno.web.shared import static_files

SCRIPTS = sorted(name for name in static_files.paths() if name.startswith("js/"))
RELATIVE = re.compile(r'(?:import|from|url\() ?"(\.[^"]+)"')


def linked(page):
    return re.findall(r'(?:href|src)="(/static/[^"]+)"', page)


def test_all_that_a_page_loads_has_the_version_and_is_kept(app):
    client = app.test_client()
    addresses = linked(client.get("/join").text)
    for address in addresses:
        reply = client.get(address)
        assert address.startswith(f"/static/{static_files.version()}/")
        assert "immutable" in reply.headers["Cache-Control"]
        named = {urljoin(address, one) for one in RELATIVE.findall(reply.data.decode(errors="replace"))}
        addresses.extend(named.difference(addresses))
    assert any(address.endswith(".woff2") for address in addresses)


@pytest.mark.parametrize("address", ["/static/js/page.js?v=0123abcd", "/static/0123abcd/js/page.js"])
def test_an_earlier_versions_address_works_but_is_not_kept(app, address):
    reply = app.test_client().get(address)
    assert (reply.status_code, reply.headers["Cache-Control"]) == (200, "no-store")


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_page_can_name_every_import_of_a_module(name):
    imported = {urljoin(f"/{name}", one)[1:] for one in RELATIVE.findall(static_files.plain(name).decode())}
    assert imported <= set(static_files.with_imports(name))


@pytest.mark.parametrize("name", SCRIPTS)
def test_minifying_leaves_template_literals_alone(name):
    """rjsmin does not understand one inside another."""
    source = re.sub(r"(?m)^ *//.*", "", static_files.paths()[name].read_text(encoding="utf-8"))
    assert re.findall("`[^`]*`", source) == re.findall("`[^`]*`", static_files.plain(name).decode())
    assert not re.search(r"\$\{[^}]*`", source)


def test_every_components_style_is_imported():
    sheets = {name: path.read_text(encoding="utf-8") for name, path in static_files.paths().items() if ".css" in name}
    imported = {f"css/{one}" for text in sheets.values() for one in re.findall(r'@import "(.+)"', text)}
    components = {name for name in sheets if re.match(r"css/.+/", name)}
    assert components <= imported
    assert not any(b"@import" in static_files.plain(name) for name in sheets)
