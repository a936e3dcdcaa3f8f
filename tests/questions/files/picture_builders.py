"""Builds images, and the archives and workbooks that contain them."""

from io import BytesIO
from random import Random
from zipfile import ZipFile

from PIL import Image
from xlsxwriter import Workbook

HEADER = ["Question", "Correct Answer", "Wrong 1", "Wrong 2", "Wrong 3", "Explanation", "Picture"]
FLAG_QUESTION = "Whose flag is this?"


def build_image(color, size=(90, 60), image_format="PNG", mode="RGB", **options):
    buffer = BytesIO()
    Image.new(mode, size, color).save(buffer, image_format, **options)
    return buffer.getvalue()


def build_photo(size, seed=0, **options):
    """Return a JPEG of blurred noise, which compresses like a photograph."""
    noise = Image.frombytes("RGB", (60, 40), Random(seed).randbytes(60 * 40 * 3))
    buffer = BytesIO()
    noise.resize(size, Image.Resampling.BICUBIC).save(buffer, "JPEG", **options)
    return buffer.getvalue()


def get_center_color(data):
    with Image.open(BytesIO(data)) as image:
        return image.convert("RGB").getpixel((image.width // 2, image.height // 2))


def build_zip(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def build_picture_workbook(rows, anchors, *, is_in_cell=False):
    """Return a workbook of `rows` with each (0-based row, image, options) of `anchors`."""
    buffer = BytesIO()
    with Workbook(buffer, {"in_memory": True, "strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet()
        for index, row in enumerate([HEADER, *rows]):
            sheet.set_row_pixels(index, 80)
            sheet.write_row(index, 0, row)
        add_image = sheet.embed_image if is_in_cell else sheet.insert_image
        for index, image, options in anchors:
            add_image(index, 6, "answer.png", {"image_data": BytesIO(image), **options})
    return buffer.getvalue()


def build_flag_rows(count):
    return [
        [FLAG_QUESTION, f"Country {n}", "X", "Y", "Z", f"Red level {n} is Country {n}."]
        for n in range(count)
    ]


def build_flag_workbook(count, **options):
    """Return a quiz in which the picture of the answer "Country n" has the color (n, 0, 0)."""
    anchors = [(n + 1, build_image((n, 0, 0)), {}) for n in range(count)]
    return build_picture_workbook(build_flag_rows(count), anchors, **options)
