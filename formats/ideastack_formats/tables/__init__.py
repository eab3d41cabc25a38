"""Files as people have them: one reader for the command and the upload, and the writers."""

from ideastack_formats.tables.choices import Choices
from ideastack_formats.tables.reading import naming_flags, read_path, read_table
from ideastack_formats.tables.table import Table
from ideastack_formats.tables.writing import MEDIA_TYPES, Format, write_result

__all__ = ["MEDIA_TYPES", "Choices", "Format", "Table", "naming_flags", "read_path", "read_table", "write_result"]
