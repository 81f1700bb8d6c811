"""Reads a case file, whether it holds one call or a program."""

from pathlib import Path

from . import case_files, stored_files
from .case_files import StoredCase
from .programs import files
from .programs.files import StoredProgram


def decode(text: str) -> StoredCase | StoredProgram:
    return files.decode(text) if files.is_of_a_program(text) else case_files.decode(text)


def load(path: Path) -> StoredCase | StoredProgram:
    try:
        return decode(stored_files.read_text(path, "case file", case_files.MOST_BYTES))
    except stored_files.DECODING_ERRORS as error:
        raise stored_files.BadFile(f"{path} is not a usable case file: {error}") from None
