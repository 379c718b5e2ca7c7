"""A real nginx, with the configuration that docs/hosting.md gives."""

import re
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.outside.programs import find
from tests.support.remote import eventually

MANUAL = Path(__file__).parents[3] / "docs" / "hosting.md"
AROUND = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    {server}
}}
"""


@contextmanager
def nginx(folder, port, upstream, changes):
    program = find(["nginx", "/usr/sbin/nginx"], "Install nginx: on Debian, `apt install nginx-light`.")
    openssl = find(["openssl"], "Install OpenSSL: on Debian, `apt install openssl`.")
    folder.mkdir()
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=anno.test -keyout key.pem -out fullchain.pem"
    subprocess.run([openssl, *certify.split()], cwd=folder, check=True, capture_output=True)
    server = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    ours = {"listen 443": f"listen 127.0.0.1:{port}", ":8000": f":{upstream}", "/etc/ssl/anno": str(folder)}
    for written, used in (*changes.items(), *ours.items()):
        assert written in server
        server = server.replace(written, used)
    (folder / "nginx.conf").write_text(AROUND.format(server=server))

    def listens():
        assert process.poll() is None, (folder / "error.log").read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            eventually(listens)
            yield
        finally:
            process.terminate()
