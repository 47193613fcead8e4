"""Draws doc/performance.svg from doc/performance.md's linear algebra."""

import re
from pathlib import Path

DOC = Path(__file__).resolve().parents[1] / "doc"
COLOURS = ["#c6dbef", "#6baed6", "#2171b5", "#08306b"]
LEFT, UNIT, BAR = 200, 140, 7  # pixels: the margin, a ratio of 1, a bar


def read_table() -> tuple[list[str], dict[str, list[float]]]:
    """The sizes, and each function's ratios."""
    text = (DOC / "performance.md").read_text()
    table = text[text.index("\n| Function |"):].strip().split("\n\n")[0]
    header, _, *rows = (line.split("|")[1:-1] for line in table.splitlines())
    return [cell.strip() for cell in header[1:]], {
        row[0].strip().replace("`", ""):
        [float(re.findall(r"[\d.]+", cell)[0]) for cell in row[1:]]
        for row in rows}


def main() -> None:
    sizes, ratios = read_table()
    height = 70 + len(ratios) * 6 * BAR
    parts = [f"<rect width='800' height='{height}' fill='white'/>",
             "<text x='10' y='20'>Our speed over the peer's, at n =</text>"]
    for s, size in enumerate(sizes):
        parts.append(f"<rect x='{240 + 70 * s}' y='9' width='12' height='12' "
                     f"fill='{COLOURS[s]}'/>"
                     f"<text x='{256 + 70 * s}' y='20'>{size}</text>")
    for r, (name, values) in enumerate(ratios.items()):
        top = 40 + r * 6 * BAR
        parts.append(f"<text x='10' y='{top + 18}'>{name}</text>")
        parts += [f"<rect x='{LEFT}' y='{top + s * BAR}' height='{BAR - 1}' "
                  f"width='{value * UNIT:.0f}' fill='{COLOURS[s]}'/>"
                  for s, value in enumerate(values)]
    for mark in range(1, 5):
        x, colour = LEFT + mark * UNIT, "#c8500a" if mark == 1 else "#ddd"
        parts.append(f"<path d='M{x} 35V{height - 30}' stroke='{colour}'/>"
                     f"<text x='{x - 4}' y='{height - 12}'>{mark}</text>")
    (DOC / "performance.svg").write_text(
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 {height}' "
        "font-family='sans-serif' font-size='13'>\n"
        + "\n".join(parts) + "\n</svg>\n")


if __name__ == "__main__":
    main()
