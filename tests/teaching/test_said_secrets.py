import pytest

from deskhand.teaching.slots.said_secrets import secrets_in


@pytest.mark.parametrize(
    ("sentence", "secrets"),
    [
        ("Add a password entry for Tom", []),
        ("Add a password swordfish for Tom", ["swordfish"]),
        ("Ask for a password reset for Tom", []),
        ("Set a password swordfish for Tom", ["swordfish"]),
        ("Add a user with a password swordfish for Tom", ["swordfish"]),
    ],
)
def test_a_word_after_a_password_is_the_secret_unless_it_names_what_is_added(sentence, secrets):
    assert [sentence[slice(*span)] for span in secrets_in(sentence)] == secrets
