"""`fanline extract`."""

import argparse
import json
import os
import sys
from pathlib import Path

from functions.content.isolation import ParserError
from functions.content.reading import VideoLinkError, read_download, read_link
from infra import terminal
from shared.clients import fetch
from shared.clients.fetch import Download
from shared.media import downloads
from shared.outcomes import StepError
from shared.settings import Settings
from shared.text import links
from shared.texts import Texts


def run(arguments: argparse.Namespace) -> int:
    settings = Settings.read(os.environ)
    results = [_report(source, settings, arguments.json) for source in arguments.sources]
    return 0 if all(results) else 1


def _report(source: str, settings: Settings, as_json: bool) -> bool:
    result = {"source": source, **_extracted(source, settings)}
    if as_json:
        print(json.dumps(result, ensure_ascii=False), flush=True)
    elif "error" in result:
        print(f"{source}: {result['error']}", file=sys.stderr)
    else:
        shown = [f"# {result['title']}", result.get("dated"), result["text"]]
        terminal.show("\n\n".join(filter(None, shown)) + "\n")
        if "note" in result:
            print(f"{source}: {result['note']}", file=sys.stderr)
    return "error" not in result


def _extracted(source: str, settings: Settings) -> dict[str, str]:
    texts = Texts(settings.language)
    try:
        download = _download(source, settings)
        if downloads.agent_for(download.data) != "content":
            raise StepError("content.shown_as_is")
        reading = read_download(download)
    except StepError as error:
        return {"error": texts(error.key, **error.values)}
    except VideoLinkError as video:
        one = links.youtube_id(video.url)
        return {"error": texts("content.shown_as_is" if one else "content.not_one_video")}
    except ParserError:
        return {"error": texts("step.unexpected")}
    except OSError as error:
        return {"error": error.strerror or "Cannot be read."}
    notes = reading.notes(texts)
    if reading.shown_whole or reading.pictures:
        notes.append(texts("content.shown_too"))
    extras = {"dated": reading.dated, "note": " ".join(notes)}
    return {"title": reading.title, "text": reading.text} | {k: v for k, v in extras.items() if v}


def _download(source: str, settings: Settings) -> Download:
    found = [] if os.path.exists(source) else links.split(source)[0]  # noqa: PTH110 (never raises)
    if found:
        url = source.strip() if "://" in source[:9] else found[0].url
        return read_link(url, settings.fetch_allow)
    path = Path(source)
    with path.open("rb") as file:
        data = file.read(fetch.MAX_BYTES + 1)
    if len(data) > fetch.MAX_BYTES:
        raise fetch.TooLargeError
    return Download(data, name=path.name)
