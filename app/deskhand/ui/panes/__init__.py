"""The two panes of the workspace: the user's, and the assistant's."""
