"""The files of `ascsim run` that are made from the program's report, once it has ended."""

import sys
from dataclasses import dataclass
from pathlib import Path

import ascsim
from ascsim._support.files import check_replaceable


@dataclass(frozen=True)
class RunOutputs:
    profile: bool  # whether the report file is to keep it
    html: Path | None
    msprof: Path | None

    @property
    def needs_profile(self) -> bool:
        return self.profile or self.html is not None

    @property
    def needs_report(self) -> bool:
        return self.needs_profile or self.msprof is not None

    def check(self) -> None:
        """Refuses, before any work, what could not be written."""
        if self.msprof and self.msprof.exists() and not self.msprof.is_dir():
            raise ValueError(f"--msprof takes a folder, and {self.msprof} is a file")
        if self.html:
            from ascsim._reports.page.document import is_page

            if self.html.is_file() and not is_page(self.html):
                raise ValueError(
                    f"{self.html} exists and is not a page of ascsim's; "
                    "remove it, or name another file"
                )
            check_replaceable(self.html, overwrite=True)

    def write(self, report: Path, *, program_failed: bool) -> None:
        """A program that failed has said so, and keeps its status."""
        for write in (self._add_sources, self._write_page, self._write_msprof):
            try:
                write(report)
            except (ValueError, FileNotFoundError) as error:
                if not program_failed:
                    raise
                if write == self._write_page:
                    print(f"ascsim: {error}", file=sys.stderr)

    def _add_sources(self, report: Path) -> None:
        if self.needs_profile and _holds_launches(report):
            from ascsim._reports.report_file import add_sources
            from ascsim._reports.source_texts import source_texts

            add_sources(report, source_texts(ascsim.load_report(report)._named_files(), {}))

    def _write_page(self, report: Path) -> None:
        if not self.html:
            return
        if not _holds_launches(report):
            raise ValueError(f"{self.html} was not written, as the program reported no launch")
        ascsim.load_report(report).save_html(self.html)
        print(f"ascsim: wrote {self.html}", file=sys.stderr)

    def _write_msprof(self, report: Path) -> None:
        if self.msprof:
            print(f"ascsim: wrote {ascsim.write_profile(report, self.msprof)}", file=sys.stderr)


def _holds_launches(report: Path) -> bool:
    from ascsim._reports.report_file import open_report_file

    return report.is_file() and bool(open_report_file(report)["launches"].value)
