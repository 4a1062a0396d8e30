"""Reads what report.html shows: its headlines, grades, tables and text, and the shapes of its charts."""

import base64
import io
import re
from html import unescape
from html.parser import HTMLParser

import numpy as np
import pytest

SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")


def number(text):
    """From "1.5", "−2 × 10⁻³" or "10⁶"; None for other text."""
    found = re.fullmatch(r"(−?[\d.]+)|(?:(−?[\d.]+)\s×\s)?10([⁻⁰¹²³⁴-⁹]+)", text)
    if not found:
        return None
    plain, leading, power = (part and part.translate(SUPERSCRIPTS) for part in found.groups())
    return float(plain or f"{leading or 1}e{power}")


def numbers(text):
    """Each number in a text, without its unit or SI prefix."""
    found = re.findall(r"(?:−?[\d.]+\s×\s)?10[⁻⁰¹²³⁴-⁹]+|−?\d+(?:\.\d+)?", text)
    return [number(part) for part in found]


class Chart:
    def __init__(self, attributes):
        self.title = attributes["aria-label"]
        self.texts, self.lines, self.marks, self.images = [], [], [], []

    def picture(self, index=0):
        """As [row, column] of 0xRRGGBB."""
        pixels = pytest.importorskip("PIL.Image").open(
            io.BytesIO(base64.b64decode(self.images[index]["href"].split(",")[1]))
        )
        return np.asarray(pixels).astype(int) @ [1 << 16, 1 << 8, 1]

    def reading(self, pixels, axis, log=False):
        """The values at these pixels, going by the tick labels of the axis "x", "y" or "bar"."""
        place = "x" if axis == "x" else "y"
        ticks = [(float(t[place]), number(t["text"])) for t in self.texts if t["class"] == axis]
        at, values = np.array(ticks).T
        fitted = np.polyval(np.polyfit(at, np.log(values) if log else values, 1), pixels)
        return np.exp(fitted) if log else fitted

    def values(self, pixels, log=False):
        return self.reading(pixels[:, 0], "x", log), self.reading(pixels[:, 1], "y", log)

    def symbols(self, colour):
        """The centres of the filled symbols."""
        return np.array([centre for fill, centre in self.marks if fill == colour])

    def line(self, colour):
        return max((points for stroke, points in self.lines if stroke == colour), key=len)


class Report(HTMLParser):
    """`headlines` and `rows` are lists of cells. `findings` has the grade, topic and text of each check."""

    def __init__(self, folder):
        super().__init__()
        self.source = (folder / "report.html").read_bytes().decode()
        self.tags, self.charts, self.text, self.inside, self.in_series = [], [], "", [], False
        self.feed(self.source)
        self.text = " ".join(self.text.split())
        self.alarms = self.find(r'<p class="alarm">(.*?)</p>')
        self.headlines = self.find(r"<div><span>(.*?)</span> <strong>(.*?) <small>(.*?)</small>")
        self.findings = self.find(r'<dt class="(\w+)">(.*?)</dt><dd>(.*?)(?=<dt|</dl)')
        self.grades = {topic: grade for grade, topic, _ in self.findings}
        self.beside = "".join(text for (text,) in self.find(r'<dl class="beside">(.*?)</dl>'))
        self.notes = dict(self.find(r"<li><b>(.*?)</b> (.*?)</li>"))
        self.rows = [row.split("</td><td>") for (row,) in self.find(r"<tr><td>(.*?)</td></tr>")]

    def find(self, pattern):
        return [tuple(map(unescape, found.groups())) for found in re.finditer(pattern, self.source, re.S)]

    def finding(self, topic):
        return " ".join(text for _, own, text in self.findings if own == topic)

    def row(self, label):
        """The figures in the first row with this label."""
        cells = next(row[1:] for row in self.rows if row[0].startswith(label))
        return [figure for cell in cells for figure in numbers(cell)]

    def chart(self, title):
        return next(chart for chart in self.charts if chart.title.startswith(title))

    def handle_starttag(self, tag, attrs):
        a = dict(attrs)
        self.tags.append((tag, a))
        self.text += " " * (tag in ("td", "th", "dd", "br"))
        if tag in ("svg", "style"):
            self.inside.append(tag)
        if tag == "svg" and "aria-label" in a:
            self.charts.append(Chart(a))
            self.in_series = False
        elif tag == "g":
            self.in_series = a["class"] == "series"
        elif tag == "image":
            self.charts[-1].images.append(a)
        elif tag == "text":
            self.charts[-1].texts.append(a | {"text": ""})
        elif tag == "polyline" and self.in_series:
            points = np.array([pair.split(",") for pair in a["points"].split()], float)
            self.charts[-1].lines.append((a["stroke"], points))
        elif tag == "rect" and self.in_series:
            centre = float(a["x"]) + float(a["width"]) / 2, float(a["y"]) + float(a["height"]) / 2
            self.charts[-1].marks.append((a["fill"], centre))

    def handle_endtag(self, tag):
        if tag in ("svg", "style"):
            self.inside.pop()

    def handle_data(self, data):
        if not self.inside:
            self.text += data
        elif self.inside == ["svg"] and data.strip():
            self.charts[-1].texts[-1]["text"] += data
