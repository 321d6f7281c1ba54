from functools import cache
from pathlib import Path

import pytest
from cube.rig import launch


@pytest.fixture(scope="module")
def run(request, compile_text):
    """run(chip, snippet, (m, n, k), ...) launches one of the module's `snippet`s."""
    snippets = request.module.snippet

    @cache
    def program(chip):
        return compile_text(snippets.source(chip), chip, include_dirs=[Path(__file__).parent])

    return lambda chip, text, *arguments, **options: launch(
        program(chip), snippets.texts[chip].index(text), *arguments, **options
    )
