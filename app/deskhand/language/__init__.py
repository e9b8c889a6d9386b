"""Reads English sentences into typed trees, and says which words it could not place."""
