"""The LINE simulator's rich menus."""

import io
import re
import uuid
from dataclasses import dataclass, field
from typing import Any

from infra.loopback import Request, Response, json_response
from infra.standins.line_rules import menu_violations

MAX_PICTURE_BYTES = 1_000_000


@dataclass
class Menus:
    objects: dict[str, dict[str, Any]] = field(default_factory=dict)
    pictures: dict[str, bytes] = field(default_factory=dict)
    default: str = ""
    set_in_manager: bool = False
    """Whether the default was made in the Official Account Manager, which the API cannot read."""

    def route(self, route: str, request: Request, body: dict[str, Any]) -> Response:
        found = re.search(r"richmenu-\w+", route)
        id = found[0] if found else ""
        if id and id not in self.objects:
            return _refusal(404, "Not found")
        match route.replace(id, "ID") if id else route:
            case "POST /richmenu":
                return self._create(body)
            case "GET /richmenu/list":
                listed = [{**menu, "richMenuId": each} for each, menu in self.objects.items()]
                return json_response({"richmenus": listed})
            case "POST /richmenu/ID/content":
                return self._upload(id, request)
            case "DELETE /richmenu/ID":
                del self.objects[id]
                self.pictures.pop(id, None)
                self.default = "" if self.default == id else self.default
                return json_response({})
            case "POST /user/all/richmenu/ID":
                if id not in self.pictures:
                    return _refusal(400, "must upload richmenu image before applying it to user")
                self.default = id
                return json_response({})
            case "GET /user/all/richmenu" if self.default:
                return json_response({"richMenuId": self.default})
            case "GET /user/all/richmenu" if self.set_in_manager:
                return _refusal(403, "the richmenu is owned by another channel")
        return _refusal(404, "Not found")

    def _create(self, menu: dict[str, Any]) -> Response:
        if found := menu_violations(menu):
            return _refusal(400, "; ".join(found))
        id = f"richmenu-{uuid.uuid4().hex}"
        self.objects[id] = menu
        return json_response({"richMenuId": id})

    def _upload(self, id: str, request: Request) -> Response:
        from PIL import Image

        if id in self.pictures:
            return _refusal(400, "An image has already been uploaded to the richmenu")
        try:
            picture = Image.open(io.BytesIO(request.body), formats=("JPEG", "PNG"))
        except OSError:
            return _refusal(400, "The image is not a JPEG or PNG")
        if request.headers.get("content-type") != picture.get_format_mimetype():
            return _refusal(415, "Unsupported media type")
        size = self.objects[id]["size"]
        if picture.size != (size["width"], size["height"]) or len(request.body) > MAX_PICTURE_BYTES:
            return _refusal(400, "The image size is not allowed for richmenu")
        self.pictures[id] = request.body
        return json_response({})


def _refusal(status: int, message: str) -> Response:
    return json_response({"message": message}, status)
