"""Failures that the operator can mend."""


class OperatorError(Exception):
    """Its text says what happened and what to do, and is printed without a traceback."""
