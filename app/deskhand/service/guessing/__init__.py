"""From a request in other words to the task that is likely meant, and its values."""
