"""A release for the pipelines to install."""

import os
import tarfile
from pathlib import Path

import pytest

from support import BUILD

RELEASE = f"benchpair-0.1.0-linux-{os.uname().machine}.tar.gz"


@pytest.fixture(name="release")
def release_tarball(tmp_path):
    """That of scripts/release.sh, if BENCHPAIR_TEST_TARBALL names it; or else one of links to this build."""
    if "BENCHPAIR_TEST_TARBALL" in os.environ:
        return Path(os.environ["BENCHPAIR_TEST_TARBALL"]).read_bytes()
    with tarfile.open(tmp_path / RELEASE, "w:gz") as archive:
        for program in ("bench-run", "bench-analyze", "bench-publish"):
            link = tarfile.TarInfo(f"benchpair/bin/{program}")
            link.type, link.linkname = tarfile.SYMTYPE, str(BUILD / "bin" / program)
            archive.addfile(link)
    return (tmp_path / RELEASE).read_bytes()


def without_our_programs():
    return ":".join(folder for folder in os.environ["PATH"].split(":") if folder != str(BUILD / "bin"))
