"""Files as people have them: one reader for the command and the upload, and the writers."""

from ideastack_formats.tables.reading import Choices, naming_flags, read_path, read_table
from ideastack_formats.tables.table import Table

__all__ = ["Choices", "Table", "naming_flags", "read_path", "read_table"]
