"""What a header declares for its users. It knows our style of C++, not the whole language."""

import re
from collections.abc import Iterator

INTERNAL = "@"
TEMPLATE = re.compile(r"^template <(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*> ")
CLASS = re.compile(r"(class|struct) (?:alignas\(\d+\) )?([\w:]+)(?: final)?(?: : .*)?$")


def declarations(header: str) -> list[str]:
    """Less what is private, in a namespace `detail`, or has a /// comment that starts with "Internal"."""
    text = re.sub(r"^(.*)///< [Ii]nternal.*", INTERNAL + r"\1", header, flags=re.MULTILINE)
    text = re.sub(r"/// Internal.*", INTERNAL, text)
    text = re.sub(r"//.*|(?s:/\*.*?\*/)|\[\[.*?\]\]", "", text)
    macros = re.findall(r"^#define (\w+(?:\(.*?\))?)", text, re.MULTILINE)
    text = re.sub(r"^#(?:.*\\\n)*.*", "", text, flags=re.MULTILINE)
    return [f"#define {macro}" for macro in macros] + list(_in_scope(" ".join(text.split()), "", True))


def _in_scope(text: str, scope: str, visible: bool) -> Iterator[str]:
    for head, body in _statements(text):
        for access in re.findall(r"\b(public|protected|private):(?!:)", head):
            visible = access != "private"
        head = re.sub(r"\b(public|protected|private):(?!:)", "", head).strip()
        if not visible or not head or INTERNAL in head or head.startswith(("static_assert", "friend")):
            continue
        bare = TEMPLATE.sub("", head)
        if bare.startswith("namespace"):
            if "detail" not in bare:
                yield from _in_scope(body or "", f"{scope}{bare.split()[-1]}::", True)
        elif found := CLASS.match(bare):
            if body is not None:
                yield f"{scope} {head}"
                yield from _in_scope(body, f"{scope}{found[2]}::", found[1] == "struct")
        elif bare.startswith("enum"):
            yield from (f"{scope} {head}: {name}" for name in _split(body or ""))
        elif _is_function(head):
            signature = re.split(r"(?<=\)) : ", head)[0]
            # What overrides, or is defined outside its class, is declared elsewhere.
            if not re.search(r"detail::| override$| \w+::\w+\(", signature):
                yield f"{scope} {signature}"
        elif re.match("using|concept", bare) or "constexpr" in bare:
            yield f"{scope} {head}"
        else:
            first, *others = (re.split(r" = |\{", part)[0] for part in _split(head))
            kind, _, name = first.rpartition(" ")
            yield from (f"{scope} {kind} {each}" for each in (name, *others))


def _statements(text: str) -> Iterator[tuple[str, str | None]]:
    """Each declaration's head, and what stands in its braces if they are a scope or a function's body."""
    start = place = 0
    while place < len(text):
        if text[place] == ";":
            yield text[start:place], None
            start = place + 1
        elif text[place] in "({":
            head, end = text[start:place], _closing(text, place)
            # A brace after a blank opens a body; one after a name or `=` holds an initial value.
            if text[place] == "{" and head.endswith(" ") and not head.endswith("= "):
                yield head, text[place + 1 : end]
                start = end + 1
            place = end
        place += 1


def _closing(text: str, opening: int) -> int:
    depth = 0
    for place in range(opening, len(text)):
        depth += (text[place] in "({") - (text[place] in ")}")
        if depth == 0:
            return place
    raise ValueError(f"nothing closes {text[opening : opening + 40]!r}")


def _is_function(head: str) -> bool:
    plain = head
    while (shorter := re.sub(r"<[^<>]*>", "", plain)) != plain:
        plain = shorter
    return "operator" in head or re.match(r"[^={]*\(", plain) is not None


def _split(text: str) -> list[str]:
    """At the commas outside any brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "<({") - (letter in ">)}")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [part.strip() for part in parts if part.strip()]
