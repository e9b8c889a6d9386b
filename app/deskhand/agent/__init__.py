"""A request, a model and a desktop to a run."""
