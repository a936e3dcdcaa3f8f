"""Finds the images over and in the cells of an .xlsx workbook.

openpyxl reads none in its streaming mode, and none inside cells in any mode.
"""

import html
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from io import BytesIO
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from questions.files.pictures.resolver import AnchoredPictures

_EMU_PER_POINT = 12_700
_DEFAULT_ROW_HEIGHT_POINTS = 15
_ROW_TAG_PATTERN = re.compile(rb"<(?:\w+:)?row\s[^<>]*+>")
_RICH_CELL_TAG_PATTERN = re.compile(rb'<(?:\w+:)?c\s(?=[^<>]*\bvm=")[^<>]*+>')
_IMAGE_FORMULA_PATTERN = re.compile(
    rb'<(?:\w+:)?c\s[^<>]*?\br="[A-Z]+(\d+)"[^<>]*+>\s*+<(?:\w+:)?f\b[^<>]*+>'
    rb"([^<>]*?\bIMAGE\([^<>]*+)<"
)
_LITERAL_LINK_PATTERN = re.compile(r'[\w.]*IMAGE\(\s*"([^"]+)"\s*[,;)]')
_ATTRIBUTE_PATTERN = re.compile(rb'(\w+)="([^"]*)"')
_LOCAL_IMAGE_KEY = "_rvRel:LocalImageIdentifier"


def load_xlsx_pictures(data: bytes) -> dict[str, AnchoredPictures]:
    """Return the images of the workbook `data` by sheet name. Call `check_archive` first."""
    with ZipFile(BytesIO(data)) as archive:
        return _Package(archive).load_pictures()


class _Package:
    """The parts of a workbook, and the relationships between them."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        # XlsxWriter starts one part's name with a slash.
        self._names = {name.lstrip("/"): name for name in archive.namelist()}
        self._read_image = cache(self._read_part)

    def load_pictures(self) -> dict[str, AnchoredPictures]:
        """Return the pictures of every sheet, keyed by sheet name and row number."""
        sheet_paths = self._load_targets("xl/workbook.xml")
        return {
            sheet.get("name", ""): self._load_sheet_pictures(path)
            for sheet in self._parse_part("xl/workbook.xml").iterfind(".//{*}sheet")
            if (path := sheet_paths.get(_get_attribute(sheet, "id"))) in self._names
        }

    def _load_sheet_pictures(self, path: str) -> AnchoredPictures:
        """Collect a sheet's `IMAGE` formulas, in-cell images and drawings by row number."""
        xml = self._read_part(path)
        pictures: AnchoredPictures = defaultdict(list)
        for match in _IMAGE_FORMULA_PATTERN.finditer(xml) if b"IMAGE(" in xml else ():
            formula = html.unescape(match[2].decode())
            link = _LITERAL_LINK_PATTERN.match(formula)
            pictures[int(match[1])].append(link[1] if link else f"={formula}")
        formula_rows = set(pictures)
        for tag in _RICH_CELL_TAG_PATTERN.findall(xml) if b' vm="' in xml else ():
            attributes = dict(_ATTRIBUTE_PATTERN.findall(tag))
            row_number = int(re.sub(rb"\D", b"", attributes[b"r"]))
            image = self._cell_images.get(int(attributes[b"vm"]))
            if image is not None and row_number not in formula_rows:
                pictures[row_number].append(image)
        for target in self._load_targets(path).values():
            if re.fullmatch(r"xl/drawings/[^/]+\.xml", target):
                for row_number, image in self._iterate_floating_images(target, _RowHeights(xml)):
                    pictures[row_number].append(image)
        return pictures

    def _iterate_floating_images(
        self, path: str, row_heights: _RowHeights
    ) -> Iterator[tuple[int, bytes | str]]:
        """Yield (row number, image) for each visible picture that floats over the cells."""
        targets = self._load_targets(path)
        for anchor in self._parse_part(path).iterfind(".//{*}from/.."):
            top, bottom = (_parse_marker(anchor.find(f"{{*}}{tag}")) for tag in ("from", "to"))
            # Deleting a row can collapse its picture to zero height instead of deleting it.
            if top is None or top == bottom:
                continue
            for blip in anchor.iterfind(".//{*}pic//{*}blip"):
                row_number, offset = top
                row_height = row_heights.get_height(row_number)
                extent = anchor.find(".//{*}ext[@cy]")
                height = (0 if extent is None else int(extent.attrib["cy"])) or row_height
                # A picture that was dragged into a row often starts just above it.
                row_number += row_height - offset < min(row_height, height) / 2
                key = _get_attribute(blip, "embed") or _get_attribute(blip, "link")
                yield row_number, self._load_image(targets.get(key, ""))

    @cached_property
    def _cell_images(self) -> dict[int, bytes | str]:
        """The images that are cell values, by the 1-based `vm` attribute of their cells."""
        metadata = self._parse_part("xl/metadata.xml")
        value_indexes = [
            int(block.attrib["i"]) for block in metadata.iterfind("{*}futureMetadata//{*}rvb")
        ]
        structures = self._parse_part("xl/richData/rdrichvaluestructure.xml").findall("{*}s")
        values = self._parse_part("xl/richData/rdrichvalue.xml").findall("{*}rv")
        relations = list(self._parse_part("xl/richData/richValueRel.xml"))
        targets = self._load_targets("xl/richData/richValueRel.xml")
        images = {}
        for number, record in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk/{*}rc"), 1):
            value = values[value_indexes[int(record.attrib["v"])]]
            keys = [key.get("n") for key in structures[int(value.attrib["s"])]]
            if _LOCAL_IMAGE_KEY in keys:
                index = int(value.findall("{*}v")[keys.index(_LOCAL_IMAGE_KEY)].text or "")
                images[number] = self._load_image(targets[_get_attribute(relations[index], "id")])
        return images

    def _load_image(self, target: str) -> bytes | str:
        """Return the bytes of the part `target`, or `target` itself if it is external."""
        return self._read_image(target) if target in self._names else target

    def _read_part(self, path: str) -> bytes:
        """Return the content of the part at `path`."""
        return self._archive.read(self._names[path])

    def _parse_part(self, path: str) -> Element:
        """Parse the XML part at `path`, or return an empty element if it is missing."""
        return fromstring(self._read_part(path)) if path in self._names else Element("")

    def _load_targets(self, path: str) -> dict[str, str]:
        """Return the part paths and external URLs that `path` refers to, by relationship ID."""
        directory, name = posixpath.split(path)
        return {
            relation.attrib["Id"]: (
                relation.attrib["Target"]
                if relation.get("TargetMode") == "External"
                else posixpath.normpath(
                    posixpath.join(directory, relation.attrib["Target"])
                ).lstrip("/")
            )
            for relation in self._parse_part(f"{directory}/_rels/{name}.rels")
        }


class _RowHeights:
    """The row heights of a sheet, parsed on first use."""

    def __init__(self, xml: bytes) -> None:
        self._xml = xml

    def get_height(self, row_number: int) -> float:
        """Return the height of the 1-based `row_number` in English Metric Units."""
        return _EMU_PER_POINT * self._points.get(row_number, self._points[0])

    @cached_property
    def _points(self) -> dict[int, float]:
        """The heights by row number, with the sheet's default at 0."""
        default = re.search(rb'defaultRowHeight="([\d.]+)"', self._xml)
        heights = {0: float(default[1]) if default else _DEFAULT_ROW_HEIGHT_POINTS}
        for tag in _ROW_TAG_PATTERN.findall(self._xml):
            if b' ht="' in tag and b"r" in (attributes := dict(_ATTRIBUTE_PATTERN.findall(tag))):
                heights[int(attributes[b"r"])] = float(attributes[b"ht"])
        return heights


def _parse_marker(marker: Element | None) -> tuple[int, int] | None:
    """Return an anchor corner's (1-based row number, offset within that row)."""
    if marker is None:
        return None
    return int(marker.findtext("{*}row", "")) + 1, int(marker.findtext("{*}rowOff", "0"))


def _get_attribute(element: Element, local_name: str) -> str:
    """Return a namespaced attribute, whose namespace differs in strict workbooks."""
    return next((value for key, value in element.items() if key.endswith(f"}}{local_name}")), "")
