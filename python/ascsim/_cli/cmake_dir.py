"""`ascsim cmake-dir`"""

from ascsim._toolchain import installation


def cmake_dir() -> None:
    """Print the folder to put in CMAKE_PREFIX_PATH."""
    print(installation.prefix())
