"""An error for someone who sees no code."""

from ...core.checks import Refusal


def describe_error(error: BaseException) -> str:
    """Give the cause alone. A page adds the controls that cure it."""
    if isinstance(error, Refusal):
        return error.cause
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted. Move a control to try again."
    if isinstance(error, PermissionError) and error.filename:
        return (
            f"{error.filename2 or error.filename} is in use or protected. Close it, or choose another place."
        )
    if isinstance(error, ValueError | OSError | MemoryError):
        return str(error) or "There is not enough memory for this."
    return f"This could not be computed ({type(error).__name__}: {error})."
