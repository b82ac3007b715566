"""Commands from text that has no syntax tree here: PowerShell, cmd, and shell that does not parse."""

from classification.engine.operations import limits
from classification.engine.operations import timed_re as re
from classification.engine.operations.steps import Command, Source, Steps, Syntax

TOKEN = re.compile(
    r"""(?P<comment>(?<!\S)\#.*)
    |(?P<redirect>[\d*]?>>?(?:&\d)?)
    |(?P<pipe>\|(?!\|))
    |(?P<end>\|\||[;&\n(){}])
    |(?P<word>(?:@'(?s:.*?)(?:\n'@|\Z)|@"(?s:.*?)(?:\n"@|\Z)|"[^"]*+"|(?<!\w)'[^']*+'|\$\{\w+\}|[^\s;&|(){}>])++)""",
    re.VERBOSE,
)
ESCAPES = {Syntax.POWERSHELL: "`", Syntax.CMD: "^", Syntax.SHELL: "`"}


def read_plainly(source: Source) -> Steps:
    """Split the text into commands at `;`, `|`, brackets and new lines, without following variables."""
    words: list[str] = []
    start = end = 0
    piped: Command | None = None
    is_redirected = False
    for token in TOKEN.finditer(source.text + "\n"):
        limits.spend()
        if token.lastgroup == "redirect":
            is_redirected = "&" not in token[0]
        elif token.lastgroup == "word" and is_redirected:
            yield Command(("tee", *_unquoted(token[0], source.language)), source.scope_of(start, token.end()))
            is_redirected = False
        elif token.lastgroup == "word":
            start, end = (start if words else token.start()), token.end()
            # A string that stands alone in PowerShell is printed.
            words += ["write-output"] if not words and token[0].startswith(("@'", '@"')) else []
            words += _unquoted(token[0], source.language)
            if source.language is Syntax.POWERSHELL and token[0].startswith(('"', '@"')):
                for inner in re.findall(r"\$\(([^()]*)\)", token[0]):
                    yield Source(source.language, inner, source.scope_of(start, end))
        elif token.lastgroup in ("pipe", "end"):
            if words := _without_preamble(words, source.language):
                command = Command(tuple(words), source.scope_of(start, end), piped, token.lastgroup == "pipe")
                yield command
                # A script block after a pipe, as in `… | ForEach-Object { … }`, gets the same input.
                piped = command if token[0] in "|{" else None
            words = []


def _unquoted(word: str, language: Syntax) -> list[str]:
    """The word without its quotes and escapes. PowerShell's `a.txt,b.txt` gives two words."""
    if word.startswith(("@'", '@"')):
        return [word[2:-2]]
    if word[0] not in "\"'":
        word = word.replace(ESCAPES[language], "")
    is_list = language is Syntax.POWERSHELL and " " not in word
    parts = word.split(",") if is_list else [word]
    return [re.sub(r""""([^"]*+)"|'([^']*+)'""", r"\1\2", part) for part in parts if part]


def _without_preamble(words: list[str], language: Syntax) -> list[str]:
    """Drops what stands before the program: an assignment, a keyword, or cmd's `if exist FILE`."""
    lowered = [word.lower() for word in words]
    if lowered[:1] == ["if"] and "exist" in lowered[:3]:
        return words[lowered.index("exist") + 2 :]
    if lowered[1:2] == ["="] or lowered[:1] in (["do"], ["then"], ["else"]):
        return words[2 if lowered[1:2] == ["="] else 1 :]
    if lowered[:1] in (["$_.delete"], [".delete"]):
        return ["Remove-Item", "$_"]
    if language is not Syntax.SHELL and words and (words[0].startswith(("$", "-")) or lowered[0] == "rem"):
        return []
    return [words[0].removeprefix("@") or "@", *words[1:]] if words else []
