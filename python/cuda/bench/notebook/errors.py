class CellError(Exception):
    """Ends a cell with a message. A traceback would show only this package."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()
