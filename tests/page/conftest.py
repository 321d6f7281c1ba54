import json

import ascsim
import numpy as np
import pytest
from page.kernel import FILE_NAME, KERNEL, MARKUP


@pytest.fixture(scope="session")
def chip():
    return ascsim.Chip.from_toml(
        f"format = 1\ninherits = '910B1'\nname = {json.dumps(MARKUP, ensure_ascii=False)}"
    )


@pytest.fixture(scope="session")
def launch(compile_text, chip):
    program = compile_text(KERNEL, chip, name=FILE_NAME)

    def run(tiles=4, overrun=0, blocks=4, **options):
        x = np.ones(4096, np.float32)
        return program.launch(
            "magnitudes", x, tiles, overrun, blocks=blocks, raise_on_error=False, **options
        )

    return run
