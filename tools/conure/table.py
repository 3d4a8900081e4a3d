"""Tables in reports."""


def print_table(title: str, lines: list[list[str]]) -> None:
    """Markdown, aligned so that it reads well in a terminal too."""
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    rule = ["-" * widths[0]] + ["-" * (n - 1) + ":" for n in widths[1:]]
    print(f"\n{title}\n")
    for first, *rest in [lines[0], rule, *lines[1:]]:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print(f"| {' | '.join(cells)} |")
