"""What can go wrong with the store. Each message is written for the user."""


class StoreError(Exception):
    """The store cannot be used as asked."""


class Unwritable(StoreError):
    """The data folder cannot be written just now, most often because the disk is full. That may pass."""


class Damaged(StoreError):
    """The database file is damaged."""


class Stale(StoreError):
    """A record was changed or deleted by someone else since it was read."""
