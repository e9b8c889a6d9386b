"""What a task is: steps, targets, slots, runs and their events. Data only."""
