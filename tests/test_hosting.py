"""The recipe of docs/hosting.md, as it stands, in a new Debian 12, with this computer's sources of packages."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from anno.paths import CHECKOUT
from tests.support.outside.programs import find
from tests.support.remote import Master

pytestmark = pytest.mark.slow

INSTALL, BACK_UP, *_ = re.findall(r"```sh\n(.*?)```", (CHECKOUT / "docs" / "hosting.md").read_text(), re.DOTALL)
WAYS_TO_PACKAGES = ["/etc/hosts", "/etc/resolv.conf", "/etc/pip.conf", "/etc/ssl/certs/ca-certificates.crt"]
# What systemd would do with the unit. It then waits for a line from the test.
AS_SYSTEMD = """
systemd-analyze verify anno.service
test "$(systemctl is-enabled anno)" = enabled
setting() { sed -n "s/^$1=//p" /etc/systemd/system/anno.service; }
runuser -u "$(setting User)" -- env -i -C / $(cat "$(setting EnvironmentFile)") $(setting ExecStart) &
read -r _
"""


@pytest.fixture
def debian(tmp_path):
    root = tmp_path / "debian"
    listed = subprocess.check_output(
        ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian"], text=True
    )
    mirror = next(address for address in listed.split() if "security" not in address)
    debootstrap = find(["debootstrap"], "On Debian, `apt install debootstrap`.")
    subprocess.run(
        [debootstrap, "--variant=minbase", "--include=systemd,ca-certificates", "bookworm", root, mirror], check=True
    )
    for file in filter(Path.exists, map(Path, WAYS_TO_PACKAGES)):
        shutil.copy(file, root / file.relative_to("/"))
    (root / "usr" / "sbin" / "policy-rc.d").symlink_to("/bin/true")  # So apt starts PostgreSQL, as after a boot.
    (settings := root / "etc" / "postgresql-common" / "createcluster.d").mkdir(parents=True)
    (settings / "ascii.conf").write_text("initdb_options = '--encoding=SQL_ASCII --locale=C'")  # As with no locale.
    shutil.copytree(CHECKOUT, root / "srv" / "anno", ignore=shutil.ignore_patterns(".*", "instance", "dist"))
    yield root
    shutil.rmtree(root)


def test_the_recipe_gives_a_server_that_keeps_accents_and_makes_a_backup(debian):
    script = f"mount -t proc proc /proc\ncd /srv/anno\n{{\n{INSTALL}\n}} </dev/null\n{AS_SYSTEMD}\n{BACK_UP}"
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in ("PIP_CERT", "PIP_INDEX_URL") or "proxy" in name.lower()
    }
    environment |= {
        "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
        "SYSTEMD_OFFLINE": "1",
        "DEBIAN_FRONTEND": "noninteractive",
    }
    command = ["unshare", "--mount", "--pid", "--kill-child", "chroot", debian, "bash", "-ec", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as shell:
        link = next(line for line in shell.stdout if "Teacher:" in line)
        assert "https://school.example/anno/welcome/" in link
        teacher = Master(SimpleNamespace(port=8000, welcome=re.search(r"/welcome/\S+", link)[0]))
        teacher.do("/courses", title="Français, 3ᵉ")
        assert "Français, 3ᵉ" in teacher.get("/home").text
        assert "Backed up" in shell.communicate("\n", timeout=60)[0]
    assert shell.returncode == 0
