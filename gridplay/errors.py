"""The errors that are meant for users."""


class GridplayError(Exception):
    """Something a user can put right. The message is one sentence with the cause and the fix."""


class Diverged(GridplayError):
    """Learning blew up. The agent has gone back to its last good state."""
