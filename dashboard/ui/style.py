"""Colours and layout. The palettes are Okabe and Ito's and Paul Tol's, made for colour-blind
readers, and each colour has enough contrast on both a light and a dark page."""

from importlib.resources import files

PANEL_COLORS = ("#1f83c6", "#d55e00", "#009e73", "#bf5fa0")
GROUP_COLORS = ("#4477aa", "#ee6677", "#2f9e44", "#c9a400", "#2fb3d6", "#b3479a", "#8a8f98")
GROUP_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "star")
GROUP_GLYPHS = "●■◆▲▼✚★"
ATLAS_COLORS = {
    "cluster": (*GROUP_COLORS[:6], "#e8791a", "#7a68d8", GROUP_COLORS[6]),
    # These two change in lightness as well as in hue, and stop short of white and of black.
    "frequency": ("#e3c13b", "#72bf63", "#21a08b", "#2f74b5", "#7a3fb0"),
    "difference": ("#4f9bd9", "#a9c3d6", "#e6c675", "#ec8237", "#cc2a3c"),
}
MUTED = "#8a8f98"
FAINT = "rgba(138, 143, 152, 0.35)"

PAGE_MARGIN = 24
GAP = 12

THEME = {
    "theme.baseFontSize": 15,
    "theme.headingFontSizes": ["2rem", "1.6rem", "1.3rem", "1.1rem", "1rem", "1rem"],
    "theme.metricValueFontSize": "1.6rem",
    "theme.paddingTop": "0.25rem",
    "theme.paddingBottom": "3rem",
    "theme.light.primaryColor": "#3b4a8c",
    "theme.dark.primaryColor": "#6f82d6",
}
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} 24">{}</svg>'
_DOTS = "".join(
    f'<circle cx="{x}" cy="{y}" r="4" fill="{color}"/>'
    for (x, y), color in zip(((5, 15), (10, 5), (15, 19), (19, 9)), PANEL_COLORS, strict=True)
)
_NAME = (
    '<text x="30" y="17" textLength="112" font-family="sans-serif" font-size="14" '
    'font-weight="bold" fill="#6476c4">Embedding Lab</text>'
)
ICON = _SVG.format(24, _DOTS)
LOGO = _SVG.format(146, _DOTS + _NAME)
CSS = (files("dashboard.ui") / "style.css").read_text("utf-8")
