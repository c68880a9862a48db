"""The error that the trainer reports without a traceback."""


class TrainingError(Exception):
    """Something that the user can mend."""
