"""`ascsim gdb-script`"""

from ascsim._toolchain import gdb_printers


def gdb_script() -> None:
    """Print the path of the script that makes gdb show a tensor's data, for `gdb -x`."""
    print(gdb_printers.__file__)
