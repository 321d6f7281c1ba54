import re

from ascsim._launch.reflection import Kind


def test_python_numbers_the_kinds_of_type_as_the_header_does(repository):
    header = (repository / "sim" / "ascendc" / "reflection.h").read_text()
    enumerators = re.findall(r"\w+", re.search(r"enum class Kind .*?{(.*?)}", header, re.S)[1])
    expected = {name.removesuffix("_integer").upper(): at for at, name in enumerate(enumerators)}
    assert {kind.name: kind.value for kind in Kind} == expected
