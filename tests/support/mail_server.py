"""Debian's Dovecot on loopback, with one mailbox."""

import contextlib
import datetime
import getpass
import grp
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from imapclient import IMAPClient

from support.display import wait_for

USER, PASSWORD = "office@example.org", "pelican brief"
_SETTINGS = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = no
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:{folder}/mail
default_login_user = {login}
default_internal_user = {owner.pw_name}
default_internal_group = {group}
passdb {{
  driver = passwd-file
  args = {folder}/users
}}
userdb {{
  driver = static
  args = uid={owner.pw_uid} gid={owner.pw_gid} home={folder}/mail
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
}}
"""


class MailServer:
    def __init__(self):
        self._folder = Path(tempfile.mkdtemp())  # not under pytest's, which Dovecot's own users may not enter
        self._folder.chmod(0o755)
        owner = pwd.getpwnam(getpass.getuser() if os.getuid() else "dovecot")
        (self._folder / "mail").mkdir()
        os.chown(self._folder / "mail", owner.pw_uid, owner.pw_gid)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.host = f"127.0.0.1:{self.port}"
        login, group = owner.pw_name if os.getuid() else "dovenull", grp.getgrgid(owner.pw_gid).gr_name
        (self._folder / "users").write_text(f"{USER}:{{PLAIN}}{PASSWORD}\n")
        settings = _SETTINGS.format(folder=self._folder, owner=owner, login=login, group=group, port=self.port)
        (self._folder / "settings").write_text(settings)
        self._process = subprocess.Popen(
            [shutil.which("dovecot") or "/usr/sbin/dovecot", "-F", "-c", self._folder / "settings"]
        )
        wait_for(self._answers, "Dovecot")

    def _answers(self):
        with contextlib.suppress(OSError), self.client():
            return True

    def client(self):
        client = IMAPClient("127.0.0.1", self.port, ssl=False, timeout=30)
        client.login(USER, PASSWORD)
        return client

    def deliver(self, *mails, moment=None):
        with self.client() as client:
            for mail in mails:
                client.append("INBOX", mail, msg_time=moment and datetime.datetime.fromtimestamp(moment, datetime.UTC))

    def number_anew(self):
        """Gives the mailbox another UIDVALIDITY, and each mail another number, as moving to a new server does."""
        with self.client() as client:
            before = client.select_folder("INBOX")[b"UIDVALIDITY"]
            client.create_folder("Aside")
            client.move(client.search(), "Aside")
            client.unselect_folder()
            for file in (self._folder / "mail").glob("dovecot[-.][ui][in]d[le]*"):  # the list of numbers, and the index
                file.unlink()
        with self.client() as client:
            client.select_folder("Aside")
            for number in reversed(client.search()):
                client.move([number], "INBOX")
            assert client.select_folder("INBOX")[b"UIDVALIDITY"] != before

    def close(self):
        self._process.terminate()
        self._process.wait()
        shutil.rmtree(self._folder)
