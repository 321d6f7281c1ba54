from vector import conftest as vector

run = vector.run
