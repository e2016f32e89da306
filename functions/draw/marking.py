"""Marking things on a photo. The model only says where they are, and code draws the boxes."""

from dataclasses import dataclass
from typing import Annotated

from PIL import Image, ImageDraw, ImageFont

from functions.draw import jpeg, pictures
from functions.draw.pictures import Picture
from shared import briefing
from shared.context import Context
from shared.media import publishing
from shared.outcomes import Answer, Material, Media
from shared.prompts import Part, Prompt, Said, instructions

MAX_MARKS = 25
SCALE = 1000
RED = "#E5202E"

TASK = """
Find in the photos each thing that the user wants marked, in reading order. On a menu or a sign, box
the line of text. Do not identify people from their faces.
"""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the photo's width and height."""


@dataclass(frozen=True)
class Mark:
    label: Annotated[str, "A short name, translated if it is text in another language."]
    box_2d: Annotated[tuple[float, ...], f"A tight box: [ymin, xmin, ymax, xmax], 0 to {SCALE}."]
    """Usually whole numbers, but a model may give a fraction."""
    photo: Annotated[int, "The photo's number."] = 1

    @property
    def box(self) -> Box | None:
        if len(self.box_2d) != 4:
            return None
        top, left, bottom, right = (min(max(each / SCALE, 0), 1) for each in self.box_2d)
        return (left, top, right, bottom) if left < right and top < bottom else None


@dataclass(frozen=True)
class Found:
    marks: tuple[Mark, ...]
    remark: Annotated[str, "A sentence: what you found, or that there is none, and any doubt."] = ""


def marked(chosen: list[Picture], context: Context) -> Answer:
    texts, used = context.texts, chosen[: pictures.MAX_AT_ONCE]
    photos = dict(enumerate((each.load(context) for each in used), 1))
    parts: list[Part] = [part for n, photo in photos.items() for part in (f"Photo {n}:", photo)]
    system = "\n\n".join([instructions(context.settings, TASK), *briefing.facts(context)])
    prompt = Prompt(system, [Said([*parts, *briefing.request(context)])], schema=Found)
    found = context.generate(prompt).parsed(Found)

    drawn = [mark for mark in found.marks if mark.box and mark.photo in photos][:MAX_MARKS]
    numbered = dict(enumerate(drawn, 1))
    media = []
    for photo in sorted({mark.photo for mark in drawn}):
        boxes = {n: mark.box for n, mark in numbered.items() if mark.photo == photo and mark.box}
        picture = jpeg.of(_with_boxes(jpeg.opened(photos[photo].data), boxes))
        media.append(Media("picture", publishing.publish(context, "jpg", picture, photo).url))
    notes = pictures.notes(chosen, context)
    if missed := [mark.label for mark in found.marks if mark not in drawn]:
        notes += (texts("draw.not_marked", names=texts("common.comma").join(missed)),)
    legend = "\n".join(f"{number}. {mark.label}" for number, mark in numbered.items())
    originals = tuple(each.reference for each in used if not each.is_ours)
    return Answer(
        "\n\n".join(filter(None, [found.remark, legend])) or texts("draw.nothing_found"),
        notes=notes,
        media=tuple(media),
        material=Material("photos", media=originals) if originals else None,
        outside=True,
    )


def _with_boxes(image: Image.Image, boxes: dict[int, Box]) -> Image.Image:
    """Red on a white edge shows on any photo. Numbers need no font that a server might lack."""
    line = max(round(min(image.size) / 160), 2)
    radius, pen = 4.5 * line, ImageDraw.Draw(image)
    font = ImageFont.load_default(radius * 1.2)
    for number, box in boxes.items():
        left, right = box[0] * image.width - 2 * line, box[2] * image.width + 2 * line
        top, bottom = box[1] * image.height - 2 * line, box[3] * image.height + 2 * line
        edge = line // 2
        outer = (left - edge, top - edge, right + edge, bottom + edge)
        pen.rounded_rectangle(outer, 3 * line + edge, outline="white", width=line + 2 * edge)
        pen.rounded_rectangle((left, top, right, bottom), 3 * line, outline=RED, width=line)
        # Beside the corner, where it hides no text, unless that is off the photo.
        centre = (max(left - radius / 2, radius), max(top, radius))
        pen.circle(centre, radius, RED, "white", edge)
        pen.text(centre, str(number), "white", font, anchor="mm", stroke_width=line / 8)
    return image
