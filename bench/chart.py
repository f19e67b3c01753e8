"""The chart: how many times longer than libaabb each peer takes over a frame of each scene."""
from math import log10

COLORS = {"Bullet": "#e69500", "CGAL": "#16a35a", "FCL": "#9450e0", "loop": "#5b7083",
          "grid": "#d23f57"}
LEFT, TOP, ROW, DECADE, DECADES = 280, 74, 26, 190, 2.5


def x_of(ratio):
    return LEFT + DECADE * min(max(log10(ratio), -1), DECADES)


def chart(ratios):
    """`ratios` maps each scene to {peer: its time / libaabb's}."""
    width, bottom = round(LEFT + DECADE * DECADES + 40), TOP + ROW * len(ratios)
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 32}" '
             'font-family="sans-serif" font-size="13" fill="#222">',
             '<rect width="100%" height="100%" fill="#fff"/>',
             f'<text x="{LEFT - DECADE}" y="24" font-size="15" font-weight="bold">'
             "Time per frame, as a multiple of libaabb's</text>"]
    for i, (peer, color) in enumerate({"libaabb": "#1d7fe0", **COLORS}.items()):
        lines.append(f'<circle cx="{LEFT - DECADE + 6 + 110 * i}" cy="48" r="6" fill="{color}"/>'
                     f'<text x="{LEFT - DECADE + 17 + 110 * i}" y="53">{peer.replace("loop", "nested loop")}</text>')
    for tick in (0.1, 0.3, 1, 3, 10, 30, 100, 300):
        lines.append(f'<path d="M{x_of(tick):.1f} {TOP - 4}V{bottom}" stroke="#e2e5e9"/>'
                     f'<text x="{x_of(tick):.1f}" y="{bottom + 18}" text-anchor="middle">{tick}×</text>')
    for row, (scene, peers) in enumerate(ratios.items()):
        y = TOP + ROW * row + ROW // 2
        lines.append(f'<text x="{LEFT - DECADE - 16}" y="{y + 4}" text-anchor="end">{scene}</text>'
                     f'<path d="M{LEFT} {y}H{x_of(min(peers.values(), default=1)):.1f}" '
                     'stroke="#b9d8f6" stroke-width="4"/>'
                     f'<circle cx="{LEFT}" cy="{y}" r="6" fill="#1d7fe0"/>')
        lines += [f'<circle cx="{x_of(ratio):.1f}" cy="{y}" r="6" fill="{COLORS[peer]}" opacity=".9"/>'
                  for peer, ratio in peers.items()]
    return "\n".join(lines + ["</svg>\n"])
