"""What a run gets from outside the screen: the files that a request names, and the mailbox."""
