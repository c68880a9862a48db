"""Trains the networks of banqi's learned engines. `docs/learning.md` is the manual."""
