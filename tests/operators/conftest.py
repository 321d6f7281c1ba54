import ascsim
import pytest


@pytest.fixture(scope="session")
def example_folder(repository):
    return repository / "docs" / "examples" / "scale_add"


@pytest.fixture(scope="session")
def project_folder(repository):
    return repository / "tests" / "operators" / "project"


@pytest.fixture(scope="session")
def scale_add(example_folder):
    return ascsim.load_op(example_folder)


@pytest.fixture(scope="session")
def probe(project_folder):
    return ascsim.load_op(project_folder, name="Probe")


@pytest.fixture(scope="session")
def keep_above(project_folder):
    return ascsim.load_op(project_folder, name="keep_above")
