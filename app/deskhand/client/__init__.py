"""The Python client for Deskhand's service. The names exported here are public; see docs/service.md."""

from deskhand.client.client import Client
from deskhand.client.job import Job
from deskhand.client.live import Live, Picture
from deskhand.client.transport import Unreachable
from deskhand.task.errors import BadInput, DeskhandError, Stopped

__all__ = ["BadInput", "Client", "DeskhandError", "Job", "Live", "Picture", "Stopped", "Unreachable"]
