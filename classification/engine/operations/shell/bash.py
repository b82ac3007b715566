"""Walks a shell script's syntax tree, and yields every command that it would run."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from classification.engine.operations import limits, paths
from classification.engine.operations import timed_re as re
from classification.engine.operations.operation import Effect
from classification.engine.operations.programs.showing import is_traced_after
from classification.engine.operations.shell.expansion import expand, joined, may_expand, text_of, value_of
from classification.engine.operations.shell.heredocs import Heredoc, parse_apart, substitutions_in
from classification.engine.operations.shell.new_folders import BRINGS_IN, made_by
from classification.engine.operations.shell.output import items_from, output_of
from classification.engine.operations.shell.parsing import parse
from classification.engine.operations.shell.plain import read_plainly
from classification.engine.operations.shell.redirects import (
    leads_elsewhere,
    output_file,
    read_outputs,
    redirects_output,
)
from classification.engine.operations.shell.secrecy import is_output_unseen, prints_its_input
from classification.engine.operations.steps import Command, Scope, Source, Step, Steps, Syntax, SyntaxFault

CMDLET = re.compile(
    r"(?:^\s*|[|;({=] ?)(?:Get|Set|Remove|New|Invoke|Stop|Start|Clear|Where|ForEach|Test|Write)-[A-Z]|\$env:\w",
    re.MULTILINE,
)
POWERSHELL_OPENING = re.compile(r"""\s*(?:\$\w+ = |& ["'.]|@["']\r?\n)""")
# The grammar takes the sign in `<<END;` or `<<END|sh` for part of the end word, and reports no error.
UNSPACED_HEREDOC = re.compile(r"(?<!<)<<-?[ \t]*+\\?[\w.-]++[;&|<>)]")
LISTS_VARIABLES = re.compile(r"(?:export|declare|typeset)(?: -[px]+)*")
EXPORTS_FILE = re.compile(r"export \$\([^()]*? (\S*\.env[\w.]*)")
QUOTES = re.compile(r"""['"\\]""")
VARIABLE = re.compile(r"(?<!\\)\$(?:\w+|\{[^{}\n]*\})")
SUBSTITUTIONS = ("command_substitution", "process_substitution")
REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
SUBSHELLS = ("subshell", *SUBSTITUTIONS)
LOOPS = ("for_statement", "c_style_for_statement", "while_statement")
FUNCTION_ARGUMENTS = "123456789@*"

Input = str | Command | None
Walk = Generator[Step, None, Command | None]
"""Yields what a node does, and returns the command whose output is the node's own."""


def read_bash(source: Source) -> Steps:
    """Read a shell script. One that turns out to be PowerShell is handed on as that."""
    root = None if POWERSHELL_OPENING.match(source.text) else parse(source.text)
    if root is None or (root.has_error and CMDLET.search(source.text)):
        yield replace(source, language=Syntax.POWERSHELL)
        return
    heredocs: dict[int, Heredoc] = {}
    if root.has_error or UNSPACED_HEREDOC.search(source.text):
        root, heredocs = parse_apart(source.text) or (root, {})
    walker = _Walker(source, heredocs)
    yield from walker.walk(root)
    # A trap runs last, with the variables as they then are.
    yield from (replace(trap, variables=walker.variables) for trap in walker.traps)
    if root.has_error:
        # The tree can leave a command inside an error, where the walk does not find it.
        for piece in _lines_in_error(root, source) if source.scope.is_in_file else [source]:
            yield from read_plainly(piece)
        yield SyntaxFault(source.scope)


def _lines_in_error(node: Node, source: Source) -> Iterator[Source]:
    """The lines that did not parse. In a long script the rest is sound, and would be misread without its tree."""
    if not node.is_error:
        for child in node.children:
            if child.has_error:
                yield from _lines_in_error(child, source)
        return
    limits.spend(0, characters=len(source.text))
    lines, first, last = source.text.split("\n"), node.start_point.row, node.end_point.row
    start = None if source.start is None else source.start + sum(len(line) + 1 for line in lines[:first])
    yield replace(source, text="\n".join(lines[first : last + 1]), start=start)


class _Walker:
    """Walks one script in order, keeping track of its variables, its folder and the folders that it makes."""

    def __init__(self, source: Source, heredocs: dict[int, Heredoc]) -> None:
        self.source = source
        self.heredocs = heredocs
        self.new_folders: dict[str, float] = {}
        """Each with the offset in the script up to which it counts as new."""
        self.can_tell_new_folders = re.search("mkdir|clone", source.text) and not BRINGS_IN.search(source.text)
        self.data = b"" if source.text.isascii() else source.text.encode(errors="replace")
        """For turning the parser's offsets in bytes into characters; empty where the two are the same."""
        self.scope = source.scope
        self.variables = dict(source.variables)
        self.traps: list[Source] = []
        self.loops: list[Node] = []
        self.depth = 0

    def walk(self, node: Node, stdin: Input = None, is_captured: bool = False, redirects: Sequence[Node] = ()) -> Walk:
        """Read any node. `is_captured` says that its output goes to a file, variable or program, and is not shown."""
        limits.spend()
        self.depth += 1
        limits.check_nesting(self.depth)
        before, last = self.scope, None
        if node.type in SUBSHELLS:
            self.scope = replace(self.scope, is_in_subshell=True)
        match node.type:
            case "command":
                last = yield from self._command(node, stdin, is_captured, redirects)
            case "redirected_statement":
                own = [child for child in node.named_children if child.type in REDIRECTS]
                if body := node.child_by_field_name("body"):
                    last = yield from self.walk(body, stdin, is_captured, [*own, *redirects])
                else:
                    last = yield from self._command(node, stdin, is_captured, redirects)
            case "pipeline" | "list":
                last = yield from self._chain(node, stdin, is_captured, redirects)
            case "variable_assignment":
                yield from self._assignment(node)
            case "comment":
                pass
            case _:
                last = yield from self._block(node, stdin, is_captured, redirects)
        if node.type in SUBSHELLS:
            self.scope = before
        self.depth -= 1
        return last

    def _chain(self, node: Node, stdin: Input, is_captured: bool, redirects: Sequence[Node]) -> Walk:
        """Read a list or pipeline. The grammar hangs a redirection on all of it, but it is the last command's."""
        is_pipe, last = node.type == "pipeline", None
        parts = [child for child in node.named_children if child.type != "comment"]
        # `a && b && c` nests to the left, and its length is no depth.
        while parts and parts[0].type == node.type == "list":
            parts[:1] = parts[0].named_children
        # `echo $KEY | tee log` shows the key as surely as `echo $KEY` does.
        is_consumed = is_pipe and (redirects_output(redirects) or not all(map(prints_its_input, parts[1:])))
        for part in parts:
            is_last = part is parts[-1]
            last = yield from self.walk(
                part, stdin, is_captured or (is_consumed and not is_last), redirects if is_last else ()
            )
            if is_pipe:
                stdin = last or Command(("$(output)",), self.scope)
        return last

    def _block(self, node: Node, stdin: Input, is_captured: bool, redirects: Sequence[Node]) -> Walk:
        """Read a node of any other kind, such as a loop, function or substitution, by its children."""
        if redirects:
            stdin = yield from self._input(redirects, stdin)
        if node.type == "for_statement" and (variable := node.child_by_field_name("variable")):
            values = expand(node.children_by_field_name("value"), self.variables)
            self.variables[text_of(variable)] = values or ["$@"]
            self.scope.trace.listed |= dict.fromkeys(values or ["$@"], False)
        if node.type == "function_definition" and (name := node.child_by_field_name("name")):
            called = re.escape(text_of(name))
            if re.search(rf"(?<![\w-]){called}\s*\|\s*{called}\s*&", text_of(node)):
                yield self._scope_of(node).unreadable("it is a function that multiplies without end")
        if node.type == "unset_command":
            yield Command(tuple(text_of(node).split()), self._scope_of(node))
        if node.type == "test_command":
            yield self._scope_of(node).operation(Effect.READ, "a condition")
        if node.type == "declaration_command" and (loaded := EXPORTS_FILE.match(text_of(node))):
            yield Command(("source", loaded[1]), self._scope_of(node))
        # In a function, `$1` is whatever its caller gives, and not the script's own argument.
        is_function = self.scope.is_in_file and node.type == "function_definition"
        outer = {name: self.variables.get(name) for name in FUNCTION_ARGUMENTS} if is_function else {}
        self.variables |= {name: ["$(argument)"] for name in outer}
        outputs = []
        self.loops += [node] if node.type in LOOPS else []
        for child in node.named_children:
            if child.named_child_count:
                outputs.append((yield from self.walk(child, stdin, is_captured or node.type in SUBSTITUTIONS)))
        if node.type in LOOPS:
            self.loops.pop()
        for parameter, earlier in outer.items():
            del self.variables[parameter]
            self.variables |= {parameter: earlier} if earlier else {}
        last = outputs[0] if len(outputs) == 1 else None
        if node.type == "declaration_command" and LISTS_VARIABLES.fullmatch(text_of(node)):
            is_hidden = is_captured or redirects_output(redirects)
            last = Command(tuple(text_of(node).split()), self._scope_of(node), is_captured=is_hidden)
            yield last
        yield from read_outputs(redirects, self.variables, self._scope_of(node) if redirects else self.scope, None)
        return (yield from self._after_heredoc(redirects, last))

    def _assignment(self, node: Node) -> Steps:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and value:
            yield from self.walk(value)
            key, variables = text_of(name), self.variables
            if self.scope.is_in_file and key in variables:
                # Scripts build options up with `FLAGS="$FLAGS -x"`, and each such line would double the values.
                variables = variables | {key: variables[key][-1:]}
            values = value_of(value, variables)
            if any(child.type == "+=" for child in node.children):
                values = joined([self.variables.get(key, [""])[-1:], values])
            # Which assignment ran cannot be known, so an earlier value stays possible.
            self.variables[key] = list(dict.fromkeys([*self.variables.get(key, []), *values]))
            if node.parent and node.parent.type == "declaration_command":
                export = Command(("export", f"{key}={''.join(values[-1:])}"), self._scope_of(node))
                yield export

    def _command(self, node: Node, stdin: Input, is_captured: bool, outer: Sequence[Node]) -> Walk:
        """Read a simple command: its substitutions first, then itself, then the files that it writes."""
        redirects = [*(child for child in node.named_children if child.type in REDIRECTS), *outer]
        settings = [child for child in node.named_children if child.type == "variable_assignment"]
        parts = [child for child in node.named_children if child.type not in (*REDIRECTS, "variable_assignment")]
        # The grammar takes the words after `> file` for more files.
        for redirect in redirects:
            parts += redirect.children_by_field_name("destination")[1:] + redirect.children_by_field_name("argument")
        limits.spend(sum(part.descendant_count for part in parts) // 20)
        for part in (*settings, *parts):
            if part.type == "subshell" or re.search(rb"[(`]", part.text or b""):
                yield from self._block(part, stdin, True, ())
        words = self._words(parts)
        if settings and words:
            words = ["env", *(self._setting(setting) for setting in settings), *words]
        stdin = yield from self._input(redirects, stdin)
        scope = self._scope_of(node, *(redirect for redirect in redirects if redirect.type == "file_redirect"))
        if self.new_folders:
            scope = replace(
                scope, new_folders=tuple(path for path, end in self.new_folders.items() if node.start_byte < end)
            )
        is_captured = is_captured or redirects_output(redirects)
        is_unseen = is_output_unseen(node, self.source.text)
        is_literal = not any(map(may_expand, parts))
        is_repeated = "mv" in words[:2] and self._is_the_same_each_time(parts[-1])
        saved_to = output_file(redirects, self.variables)
        command = Command(
            tuple(words or [":"]), scope, stdin, is_captured, is_unseen, is_literal, is_repeated, saved_to
        )
        self._track_state(command)
        if self.can_tell_new_folders:
            self.new_folders |= made_by(command, node)
        if command.program == "trap":
            self.traps += [Source(Syntax.SHELL, text, scope) for text in command.operands()[:1]]
        else:
            yield command
        if command.program in ("cat", "tee") and not is_captured and isinstance(stdin, str):
            yield from self._variables_shown(command, redirects)
        yield from read_outputs(redirects, self.variables, scope, command)
        return (yield from self._after_heredoc(redirects, command))

    def _is_the_same_each_time(self, word: Node) -> bool:
        """Whether the word is in a loop that sets none of its variables."""
        if not self.loops or re.search(r"\$\(|`", text_of(word)):
            return False
        names = re.findall(r"\$\{?(\w+)", text_of(word))
        return not any(re.search(rf"(?<![\w$])(?<!\$\{{){name}\b", text_of(self.loops[0])) for name in names)

    def _variables_shown(self, command: Command, redirects: Sequence[Node]) -> Steps:
        """An `echo` for each variable that printing a here-document or here-string would show."""
        if any(map(self._is_expanded, redirects)) and not any(map(leads_elsewhere, redirects)):
            names = dict.fromkeys(VARIABLE.findall(output_of(command) or ""))
            yield from (Command(("echo", name), command.scope) for name in names)

    def _is_expanded(self, redirect: Node) -> bool:
        if heredoc := self.heredocs.get(redirect.start_byte):
            return not heredoc.is_quoted
        if redirect.type == "herestring_redirect":
            return any(map(may_expand, redirect.named_children))
        return any(child.type == "heredoc_start" and not QUOTES.search(text_of(child)) for child in redirect.children)

    def _words(self, parts: list[Node]) -> list[str]:
        words: list[str] = []
        for earlier, part in zip([None, *parts], parts, strict=False):
            expanded = expand([part], self.variables)
            # The grammar ends a word at a backslash and new line, or at some escapes. The shell does not.
            gap = part.start_byte - earlier.end_byte if earlier else -1
            if words and expanded and (gap == 0 or (gap == 2 and self._is_continued(part))):
                words[-1] += expanded.pop(0)
            words += expanded
        return words

    def _is_continued(self, part: Node) -> bool:
        return (self.data or self.source.text)[part.start_byte - 2 : part.start_byte] in ("\\\n", b"\\\n")

    def _setting(self, node: Node) -> str:
        value = node.child_by_field_name("value")
        return f"{text_of(node).partition('=')[0]}={''.join(value_of(value, self.variables)[-1:]) if value else ''}"

    def _track_state(self, command: Command) -> None:
        """Keeps up with the built-ins that change what later commands mean."""
        if command.program in ("cd", "pushd"):
            folder = next(iter(command.operands()), "~")
            cwd = self.scope.previous_cwd if folder == "-" else paths.resolve(folder, self.scope.cwd)
            pushed = [self.scope.cwd] if command.program == "pushd" else []
            self._change_folder(cwd, [*pushed, *self.scope.pushed_folders])
        elif command.program == "set":
            self.scope = replace(self.scope, is_traced=is_traced_after(command))
        elif command.program == "popd":
            cwd, *pushed = self.scope.pushed_folders or ["$DIRSTACK"]
            self._change_folder(cwd, pushed)
        elif "read" in command.words[:3]:
            names = command.words[command.words.index("read") + 1 :]
            self.variables |= dict.fromkeys(names, items_from(command.stdin) or [""])

    def _change_folder(self, cwd: str, pushed: list[str]) -> None:
        self.scope = replace(self.scope, cwd=cwd, previous_cwd=self.scope.cwd, pushed_folders=tuple(pushed))

    def _input(self, redirects: Sequence[Node], stdin: Input) -> Generator[Step, None, Input]:
        """Read the input redirections, and return what the command gets as its standard input."""
        for redirect in redirects:
            if redirect.type == "heredoc_redirect":
                stdin = yield from self._heredoc(redirect)
                continue
            if heredoc := self.heredocs.get(redirect.start_byte):
                stdin = yield from self._heredoc_apart(heredoc, redirect)
                continue
            inner = yield from self._block(redirect, None, True, ())
            if redirect.type == "herestring_redirect":
                stdin = " ".join(expand(redirect.named_children[-1:], self.variables))
            elif re.match(rb"0?<(?!&)", redirect.text or b""):
                files = expand(redirect.children_by_field_name("destination")[:1], self.variables)
                stdin = inner or Command(("cat", *files), self._scope_of(redirect))
                yield stdin
        return stdin

    def _heredoc(self, redirect: Node) -> Generator[Step, None, str]:
        parts = {child.type: child for child in redirect.named_children}
        if "heredoc_body" not in parts:
            return ""
        body = text_of(parts["heredoc_body"])
        if self._is_expanded(redirect):
            if "$(" in body:
                yield from self._block(parts["heredoc_body"], None, True, ())
            # The grammar does not look for backticks in a here-document, but the shell runs them.
            for code in re.findall(r"(?<!\\)`([^`\n]*[^`\\\n])`", body):
                yield Source(Syntax.SHELL, code, replace(self._scope_of(redirect), is_in_prose=True))
        return body

    def _heredoc_apart(self, heredoc: Heredoc, redirect: Node) -> Generator[Step, None, str]:
        if not heredoc.is_quoted and re.search(r"\$\(|`", heredoc.body):
            alone = f"cat <<{heredoc.end_word}\n{heredoc.body}{heredoc.end_word}"
            scope = self._scope_of(redirect)
            # If it did not parse even alone, trying that again would never end.
            texts = substitutions_in(heredoc.body) if alone == self.source.text else [alone]
            if texts is None:
                yield scope.unreadable("a here-document in it does not parse")
            yield from (Source(Syntax.SHELL, text, scope, variables=self.variables) for text in texts or ())
        return heredoc.body

    def _after_heredoc(self, redirects: Sequence[Node], last: Command | None) -> Walk:
        """Read the rest of a line such as `cat <<END | sh`, which the grammar puts inside the here-document."""
        for redirect in redirects:
            if redirect.type == "heredoc_redirect":
                for child in redirect.named_children:
                    if child == redirect.child_by_field_name("right"):
                        last = yield from self.walk(child)
                    elif child.type == "pipeline":
                        last = yield from self.walk(child, last)
        return last

    def _scope_of(self, *nodes: Node) -> Scope:
        start, end = min(node.start_byte for node in nodes), max(node.end_byte for node in nodes)
        if self.data:
            start, end = (len(self.data[:offset].decode(errors="replace")) for offset in (start, end))
        return self.source.scope_of(start, end, self.scope)
