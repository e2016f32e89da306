"""A picture from the image model, new or changed."""

from functions.draw import allowance, jpeg, pictures
from functions.draw.pictures import Picture
from functions.draw.reading import Wish
from shared import subject
from shared.context import Context
from shared.media import publishing
from shared.outcomes import Answer, Button, Media, StepError
from shared.prompts import Blob, Prompt, Said

ASPECT_RATIOS = {"square": "1:1", "portrait": "3:4", "landscape": "4:3", "phone": "9:16"}
FEW_LEFT = 3
WRAP_UP_SECONDS = 15

MAKE = "Make one picture for this request. It is for someone in Taiwan, and is seen on a phone."
CHANGE = "Change the attached as this request asks, into one picture. Keep all else as it is."
LETTERING = (
    "Write exactly these lines in the picture, large and easy to read, and add no other words. "
    "Draw every Chinese character in its correct traditional form, stroke for stroke:"
)
NO_LETTERING = "Add no words to the picture."
PICTURE_ALONE = "(That is the whole request. Answer with the picture alone.)"
"""Last in the prompt, or the model may answer in words."""


def picture(wish: Wish, chosen: list[Picture], context: Context, *buttons: Button) -> Answer:
    """Change the `chosen` pictures, or make a new one if there are none."""
    originals = [each.load(context) for each in chosen[: pictures.MAX_AT_ONCE]]
    with allowance.one_picture(context) as left:
        made = jpeg.of(jpeg.opened(_generated(wish, originals, context)))
    notes = pictures.notes(chosen, context)
    if left <= FEW_LEFT:
        notes += (context.texts("draw.left", count=left) if left else context.texts("draw.last"),)
    media = (Media("picture", publishing.publish(context, "jpg", made).url),)
    return Answer(media=media, notes=notes, buttons=buttons if left else ())


def _generated(wish: Wish, originals: list[Blob], context: Context) -> bytes:
    lettering = f"{LETTERING}\n{wish.lettering}" if wish.lettering.strip() else NO_LETTERING
    words = [
        CHANGE if originals else MAKE,
        context.step.request,
        *subject.words(context, [] if originals else None),
        lettering,
        PICTURE_ALONE,
    ]
    ratio = ASPECT_RATIOS.get(wish.shape, "" if originals else "1:1")
    prompt = Prompt(
        "", [Said([*originals, "\n\n".join(words)])], makes="picture", aspect_ratio=ratio
    )
    try:
        made = context.generate(prompt, context.seconds_left() - WRAP_UP_SECONDS).made
    except StepError as error:
        raise (StepError("draw.refused") if error.key == "model.blocked" else error) from None
    return made.data if made else b""
