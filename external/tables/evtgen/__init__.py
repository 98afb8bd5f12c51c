"""Converts a user's own EvtGen decay files to a particle table."""
