"""Ask before a download, because "Run All" does not stop to read the lesson's warning."""

import os

from reactkit.frameworks.catalogue import FRAMEWORKS, chosen
from reactkit.frameworks.environments import folder
from reactkit.host import typed


def pick() -> list[str]:
    """The frameworks that are here already, and those that the learner agrees to download."""
    if os.environ.get("REACTKIT_FRAMEWORKS"):
        return chosen()
    missing = [name for name, framework in FRAMEWORKS.items() if not folder(framework).is_dir()]
    agreed = _ask(missing) if missing else []
    return [name for name in FRAMEWORKS if name in agreed or name not in missing]


def _ask(missing: list[str]) -> list[str]:
    sizes = {name: FRAMEWORKS[name].megabytes for name in missing}
    listing = ", ".join(f"{name} ({size} MB)" for name, size in sizes.items())
    print(f"Not downloaded yet: {listing}. That is {sum(sizes.values()):,} MB on disk.")
    while (names := typed("Download which? Type all, none or some names: ")) is not None:
        try:
            return chosen(names)
        except ValueError as error:
            print(error)
    print("Nobody can answer here, so nothing is downloaded. Set REACTKIT_FRAMEWORKS=all.")
    return []
