import pytest

from deskhand.task.text.plain_messages import without_paths


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("The results are in /srv/deskhand/shared/posts results.csv.", "The results are in posts results.csv."),
        ('I cannot read "C:\\Users\\Ana Lima\\fees.xlsx".', 'I cannot read "fees.xlsx".'),
        ("Open https://shop.example/admin/orders/ first.", "Open https://shop.example/admin/orders/ first."),
        ("It is due on 04/03/2027, and/or 1/2 later.", "It is due on 04/03/2027, and/or 1/2 later."),
    ],
)
def test_another_device_gets_the_name_of_a_file_without_its_folders(message, shown):
    assert without_paths(message) == shown
