"""The releases of a package, from a package index."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version
from pypi_simple import (
    DistributionPackage,
    NoSuchProjectError,
    PyPISimple,
    UnsupportedRepoVersionError,
)

from ...adapters.variables import without_secrets
from ..errors import Misuse, Untrusted

_PATIENCE = 30


@dataclass(frozen=True)
class Release:
    version: Version
    # When its first file was uploaded, if the index says.
    date: datetime | None = None
    is_yanked: bool = False

    def __str__(self) -> str:
        return str(self.version)


class _Index(NamedTuple):
    name: str
    url: str

    @property
    def login(self) -> tuple[str, str] | None:
        prefix = "UV_INDEX_" + re.sub(r"\W", "_", self.name).upper()
        user, password = (os.environ.get(f"{prefix}_{x}", "") for x in ("USERNAME", "PASSWORD"))
        return (user, password) if self.name and (user or password) else None


def _indexes() -> list[_Index]:
    """Those that uv will use, in its order. Each is given as URL or as NAME=URL."""
    given = os.environ.get
    default = given("UV_DEFAULT_INDEX") or given("UV_INDEX_URL") or "https://pypi.org/simple"
    texts = [*given("UV_INDEX", "").split(), *given("UV_EXTRA_INDEX_URL", "").split(), default]
    indexes = []
    for text in texts:
        named = re.fullmatch(r"([\w.-]+)=(.*)", text)
        indexes.append(_Index(*named.groups()) if named else _Index("", text))
    return indexes


def public_urls() -> str:
    """Without any user name and password."""
    return " or ".join(re.sub(r"//[^/]*@", "//", index.url) for index in _indexes())


def parse_range(text: str) -> SpecifierSet | list[Version]:
    """From FIRST..LAST, a PEP 440 range, or a list of releases."""
    first, dots, last = (part.strip() for part in text.partition(".."))
    try:
        if dots:
            ends = zip((">=", "<="), (first, last), strict=True)
            return SpecifierSet(",".join(f"{sign}{Version(end)}" for sign, end in ends if end))
        if re.search("[<>=]", text):
            return SpecifierSet(text)
        return sorted({Version(word) for word in re.split(r"[,\s]+", text.strip(", \t"))})
    except (InvalidSpecifier, InvalidVersion):
        raise Misuse(
            f"--versions {text!r} is no range of releases: write '>=0.4.20,<0.9', 0.4.20..0.8.2, "
            "or a list such as 0.5.0,0.6.0,0.7.0"
        ) from None


def releases(package: str) -> list[Release]:
    """Oldest first."""
    files: dict[Version, list[DistributionPackage]] = defaultdict(list)
    for file in _files(package):
        # Old eggs and installers may have no version in their names.
        with suppress(InvalidVersion):
            files[Version(Version(file.version or "").public)].append(file)
    return [
        Release(
            version,
            min((file.upload_time for file in own if file.upload_time), default=None),
            all(file.is_yanked for file in own),
        )
        for version, own in sorted(files.items())
    ]


def chosen(offered: Sequence[Release], wanted: SpecifierSet | list[Version]) -> list[Release]:
    """A range leaves out yanked releases. A list keeps all, even those that the index lacks."""
    by_version = {release.version: release for release in offered}
    if isinstance(wanted, SpecifierSet):
        wanted = list(wanted.filter(x.version for x in offered if not x.is_yanked))
    return [by_version.get(version, Release(version)) for version in sorted(wanted)]


def _files(package: str) -> list[DistributionPackage]:
    """From the first index that has the package, as in uv."""
    try:
        for index in _indexes():
            with PyPISimple(index.url, auth=index.login) as client, suppress(NoSuchProjectError):
                return client.get_project_page(package, timeout=_PATIENCE).packages
    except (OSError, ValueError, UnsupportedRepoVersionError) as error:
        problem = without_secrets(str(error))
    else:
        problem = f"there is no package {package}"
    raise Untrusted(f"cannot list the releases at {public_urls()}: {problem}")
