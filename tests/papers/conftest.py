import pytest

from support.fakes.ledger import taught
from support.office_papers import invoice


@pytest.fixture(scope="session")
def booking(tmp_path_factory):
    """A task that was shown one invoice."""
    total = invoice(file := tmp_path_factory.mktemp("lesson") / "bill.pdf")
    return taught(f"Book the invoice {file}", ("Number", "Date", "Total"), ("K-20417", "2027-03-15", total))
