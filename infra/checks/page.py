"""Whether the signed-in page can be reached at its public address, and turns a stranger away."""

import requests

from functions.web.kinds import HOME
from infra.checks.findings import Finding

SECONDS = 45
_EXPECTED = {"in": 200, "static/page.css": 200, "": 401}


def check(address: str) -> Finding:
    name, mend = "signed-in page", f"{address}{HOME} must lead to the web function, unchanged."
    for path, status in _EXPECTED.items():
        try:
            response = requests.get(address + HOME + path, timeout=SECONDS, allow_redirects=False)
        except requests.RequestException as error:
            return Finding("FAIL", name, f"it was not reached ({type(error).__name__}).", mend)
        if response.status_code != status:
            seen = f"{HOME}{path} answered {response.status_code}, not {status}."
            return Finding("FAIL", name, seen, mend)
    return Finding("ok", name, "it offers to sign in, and shows a stranger nothing.")
