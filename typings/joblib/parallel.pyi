from typing import Any

def get_active_backend() -> tuple[Any, int | None]: ...  # Any: each backend has its own fields.
