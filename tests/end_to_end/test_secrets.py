import zipfile

import pytest

from support.apps.orders import teach_order
from support.command import Deskhand

PASSWORD = "tr0ub4dor&3"


@pytest.fixture
def keyring(deskhand, keyring_env):
    deskhand.env |= keyring_env


def test_a_sign_in_is_replayed_from_the_keyring_and_its_password_is_nowhere_else(
    keyring, deskhand, browser, person, tmp_path
):
    browser.open("order", masked=1)
    with deskhand.lesson("sign-in", "Sign in as Ana Lima"):
        person.click(browser.box("#customer"))
        person.type("Ana Lima")
        person.press("Tab", "Tab")
        person.type(PASSWORD)
        person.press("Return")

    browser.open("order", masked=1)
    result = deskhand.ask("Sign in as Jon Berg")
    assert (result.status, browser.log) == ("done", [f"Jon Berg|{PASSWORD}"]), result.message
    file = tmp_path / "sign-in.zip"
    assert deskhand("export", "sign-in", file).exit == 0
    deskhand("settings", "embedding-model", "none")
    printed = [deskhand.taught, result, deskhand("show"), deskhand("show", "sign-in"), deskhand("recall", "sign in")]
    assert PASSWORD[:6] not in str(printed) + zipfile.ZipFile(file).read("task.json").decode()
    assert deskhand.files_with(PASSWORD[:6]) == []

    other = Deskhand(tmp_path / "other", deskhand.screen)
    other.env = deskhand.env | {"DESKHAND_HOME": str(other.home)}
    other("import", file)
    assert "DESKHAND_SECRET_" in other.ask("Sign in as Wei Sato").errors, "the keyring's entry belongs to its folder"
    other.env[f"DESKHAND_SECRET_{deskhand.taught.slots[1].upper()}"] = "another"
    untrusted = other.finish(other.begin("ask", "Sign in as Wei Sato"))
    assert (untrusted.status, "chrom" in untrusted.message, len(browser.log)) == ("stuck", True, 1)
    assert other.ask("Sign in as Wei Sato").status == "done"
    result = other.finish(other.begin("ask", "Sign in as Omar Lind"))
    assert result.status == "done", result.message


def test_a_step_that_is_marked_secret_leaves_every_file(keyring, deskhand, browser, person):
    browser.open("order")
    teach_order(deskhand, browser, person, voucher="GOLD2291")
    assert deskhand.ask("Take an order from Jon Berg").status == "done"
    assert deskhand.files_with("GOLD2291")

    assert deskhand("edit", "order", "--secret", 2).steps[1]["description"] == 'Fill "Voucher" with the secret {secret}'
    assert (deskhand.files_with("GOLD2291"), list(deskhand.home.rglob("*.jpg"))) == ([], [])
    browser.open("order")
    assert deskhand.ask("Take an order from Wei Sato").status == "done"
    assert (browser.log, deskhand.files_with("GOLD2291")) == (["Wei Sato|GOLD2291"], [])
