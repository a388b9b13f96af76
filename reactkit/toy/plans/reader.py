"""Follow a chain of facts through the pages of an encyclopedia."""

import re
from difflib import SequenceMatcher

from reactkit.toy import words
from reactkit.toy.plan import Failed, Impossible, NoTool, Steps, UnclearTool, Unread, Use, optional
from reactkit.toy.plans.relations import BY_LABEL, RELATIONS, Relation

MAX_LOOKUPS = 5
# A person's page says only where they work. The firm's page says in what role.
CONFIRMED_BY = {"firm led": "leader", "firm founded": "founder"}


class Reader:
    """Reads pages, and keeps track of which is open, because a lookup only sees that one."""

    def __init__(self) -> None:
        self.title = self.page = self.learned = ""

    def open(self, title: str, need: str, guess: str) -> Steps[str]:
        thought = f"{self.learned}I need {need} of {title}, so I will search for it."
        names_it = f"(?i){re.escape(title)}|could not find|no page"
        is_a_name = not title.islower()  # or else it only guessed so
        try:
            page = yield Use("search", {"title": title}, thought, guess, expects=names_it)
        except NoTool as lack:
            raise lack if is_a_name else UnclearTool(str(lack)) from None
        if re.match(r"could not find|no (?:page|results?|match)|not found", page, re.IGNORECASE):
            similar = words.quoted(page.partition("Similar")[2])
            if not similar or not _is_like(title, similar[0]):
                raise (Impossible if is_a_name else Unread)(f"There is no page about {title}.")
            self.learned = f"There is no such page, but {similar[0]} is close. "
            page = yield from self.open(similar[0], need, guess)
        self.title, self.page = title, page
        return str(page)

    def fact(self, subject: str, relation: Relation) -> Steps[str]:
        if subject != self.title:
            yield from self.open(subject, f"the {relation.label}", relation.guess)
        thought = f"This does not give the {relation.label}. I will look up '{relation.keyword}'."
        lookup = Use(
            "lookup",
            {"keyword": relation.keyword},
            thought,
            relation.guess,
        )
        for _ in range(MAX_LOOKUPS):
            if value := relation.find(self.page):
                self.learned = f"The {relation.label} of {subject} is {value}. "
                return value
            more = yield from optional(lookup)
            if not more or more.startswith("No more"):
                break
            self.page += f" {more}"
        kinds = {other.of for other in RELATIONS if other.find(self.page)} - {"member"}
        if "firm" in kinds:  # "based in" would do for a person's home town too
            kinds.discard("person")
        if kinds and relation.of.replace("member", "person") not in kinds:
            raise Unread(f"I looked for the {relation.label} of {subject}, which has none.")
        raise Failed(f"I could not find the {relation.label} of {subject}.")

    def follow(self, subject: str, chain: list[Relation]) -> Steps[dict[Relation, tuple[str, str]]]:
        """Each relation's subject and value."""
        known, found = {chain[0].of: subject}, {}
        for relation in chain:
            known[relation.gives] = yield from self.fact(known[relation.of], relation)
            found[relation] = known[relation.of], known[relation.gives]
            if role := CONFIRMED_BY.get(relation.label):
                holder = yield from self.fact(known["firm"], BY_LABEL[role])
                if not is_same(subject, holder):
                    raise Impossible(f"The {role} of {known['firm']} is {holder}, not {subject}.")
        return found


def is_same(said: str, found: str) -> bool:
    """Is this the name that was found, or a short form of it?"""
    return {*said.casefold().replace(",", "").split()} <= {
        *found.casefold().replace(",", "").split()
    }


def _is_like(title: str, other: str) -> bool:
    a, b = title.casefold(), other.casefold()
    return (
        a != b and len(a) > 2 and (a in b or b in a or SequenceMatcher(None, a, b).ratio() > 0.85)
    )
