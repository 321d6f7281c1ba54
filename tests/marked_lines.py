"""A comment at the end of a kernel's line names that line for the tests."""


def marked_line(source, mark):
    """The number of the only line of this text that ends in the comment `// mark`."""
    lines = enumerate(source.splitlines(), 1)
    [number] = [number for number, text in lines if text.endswith(f"// {mark}")]
    return number
