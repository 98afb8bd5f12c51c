"""Condenses published data on materials and on electromagnetic interactions into the tables of Core/."""
