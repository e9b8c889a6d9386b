"""Trains a language model on a training set, so that it works out tasks as they were shown."""
