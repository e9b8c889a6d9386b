"""The data that all packages share: steps, targets, slots, runs and their events."""
