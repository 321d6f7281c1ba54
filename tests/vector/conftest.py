import functools

import pytest
from vector.rig import A2, launch


@pytest.fixture(scope="module")
def run(request, compile_text):
    """run(snippet, chip, p=, faults=, a=, ...) runs one of the module's `snippet`s."""
    snippets = request.module.snippet
    program = functools.cache(lambda chip: compile_text(snippets.source(), chip))
    return lambda text, chip=A2, **keywords: launch(
        program(chip), snippets.texts.index(text), **keywords
    )
