"""The manual quotes the plug-in that the tests play."""

import pytest

from anno.paths import CHECKOUT
from tests.support.copies import PLUGINS


@pytest.mark.parametrize("name", ["first.py", "first.html"])
def test_the_architecture_quotes_the_mode_word_for_word(name):
    manual = (CHECKOUT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert (PLUGINS / "mode" / name).read_text(encoding="utf-8") in manual
