"""LibreOffice with a profile of its own, and files for it."""

from xml.etree import ElementTree

import openpyxl

QUIET = (
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    ("Office.Recovery/RecoveryInfo", "Enabled", "false"),
    ("Setup/Product", "ooSetupLastVersion", "99.0"),
)


class LibreOffice:
    def __init__(self, screen):
        self.screen, self._profile = screen, screen.home / "office"

    def asks_before_saving(self, asks):
        """This holds from its next start."""
        settings = *QUIET, ("Office.Common/Save/Document", "WarnAlienFormat", str(asks).lower())
        item = '<item oor:path="/org.openoffice.{}"><prop oor:name="{}"><value>{}</value></prop></item>'
        items = "".join(item.format(*setting) for setting in settings)
        (self._profile / "user").mkdir(parents=True, exist_ok=True)
        (self._profile / "user/registrymodifications.xcu").write_text(
            f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
        )

    def open(self, file):
        profile = f"-env:UserInstallation={self._profile.as_uri()}"
        process = self.screen.start("soffice", profile, "--nologo", "--norestore", file, SAL_USE_VCLPLUGIN="gtk3")
        self.screen.window(f"{file.name} - ")
        self.screen.settle(1.5, 10)
        return process


def write_rows(file, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file)


def rows_in(file):
    return [list(row) for row in openpyxl.load_workbook(file).active.values]


def write_letter(file, lines):
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
    body = "".join(f"<text:p>{line}</text:p>" for line in lines)
    file.write_text(
        f'<?xml version="1.0"?><office:document {spaces} office:mimetype="application/vnd.oasis.opendocument.text">'
        f"<office:body><office:text>{body}</office:text></office:body></office:document>"
    )


def lines_in(file):
    return ["".join(line.itertext()) for line in ElementTree.parse(file).iterfind(".//{*}body//{*}p")]
