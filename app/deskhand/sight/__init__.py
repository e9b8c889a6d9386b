"""From a frame to boxes and words, and from a target to one place or the reason why not."""
