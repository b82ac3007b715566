"""Tools that read, write, move or delete files. They are judged by path: what a file says is data."""

from classification.engine.operations import limits, paths
from classification.engine.operations.meaning import VERBS
from classification.engine.operations.operation import Asset, Effect
from classification.engine.operations.patches import read_patch
from classification.engine.operations.programs.showing import read_search
from classification.engine.operations.steps import Command, Scope, Steps
from classification.engine.operations.tools.arguments import Argument, is_true, named, texts
from classification.engine.operations.trace import Edited, Wrote

PATH_NAMES = (
    "path paths file files file_path file_paths filepath filename file_name target_file absolute_path relative_path"
    " notebook_path directory dir dir_path directory_path folder_path target_directory relative_workspace_path"
    " target_notebook target_path file_uri local_path path_in_project"
)
SOURCE_NAMES = "source src from source_path old_path"
DESTINATION_NAMES = "destination dest dst to destination_path new_path target_path"
FILE_WORDS = frozenset(
    {"file", "files", "directory", "dir", "folder", "path", "fs", "filesystem", "notebook", "editor", "edit", "write"}
    | {"read", "replace", "view", "cat", "grep", "glob", "ls", "patch"}
)
CONTENT_NAMES = "content contents file_text text code data"
OLD_NAMES = "old_string old_str old_text old search find"
NEW_NAMES = "new_string new_str new_text new replace replacement insert_text code_edit"
LISTING = frozenset({"list", "ls", "glob", "tree", "info", "stat", "exists", "find"})
SILENT_MODES = frozenset({"count", "files_with_matches"})
WRITING = frozenset({"append", "editor", "replace", "mkdir", "touch"})


def read_file_tool(words: list[str], arguments: list[Argument], scope: Scope) -> Steps:
    """Read a tool that works on files, by its paths. Yields nothing for a tool of another kind."""
    if not {"patch", "diff"}.isdisjoint(words):
        for argument in texts(arguments, "input patch diff command patch_text"):
            yield from read_patch(argument.text, scope.quoting(argument.text, argument.path, None))
    is_bare_verb = len(words) == 1 and words[0] in VERBS
    if FILE_WORDS.isdisjoint(words) and not is_bare_verb:
        return
    sources, destinations = texts(arguments, SOURCE_NAMES), texts(arguments, DESTINATION_NAMES)
    targets = texts(arguments, PATH_NAMES)
    if not {"grep", "search"}.isdisjoint(words):
        globs = [each for each in texts(arguments, "glob include include_pattern") if not each.text.startswith("!")]
        targets += [each for each in globs if paths.is_secret(each.text, scope)]
        modes = {each.text for each in texts(arguments, "output_mode")}
        if (modes and modes <= SILENT_MODES) or is_true(arguments, "names_only files_only count_only"):
            words = [*words, "list"]
        elif "grep" in words or "content" in words:
            patterns = [each.text for each in texts(arguments, "pattern query regex")]
            yield from read_search(patterns, [each.text for each in targets], scope)
    if destinations and not {"move", "rename", "copy"}.isdisjoint(words):
        argv = ("cp" if "copy" in words else "mv", "--", *(each.text for each in [*sources, *targets, destinations[0]]))
        yield Command(argv, destinations[0].quoted(scope))
        return
    # An editor that does several things, such as `str_replace_editor`, names the one in an argument.
    stated = [word for each in texts(arguments, "command action operation op") for word in each.text.lower().split("_")]
    said = stated if any(word in VERBS for word in stated) else words
    verbs = {VERBS.get(word) for word in said}
    is_recursive = any(each.value for each in named(arguments, "recursive"))
    for target in targets:
        quoted = target.quoted(scope)
        if "destroy" in verbs:
            is_folder = target.text.endswith("/") or not {"directory", "dir", "folder"}.isdisjoint(words)
            yield paths.deleting(target.text, quoted, is_recursive=is_recursive or is_folder)
        elif verbs & {"create", "change", "overwrite", "clear"} or not WRITING.isdisjoint(said):
            yield paths.writing(target.text, quoted)
            _note_contents(paths.resolve(target.text, scope.cwd), [*said, *words], _beside(target, arguments), scope)
        elif not LISTING.isdisjoint(said):
            yield quoted.operation(Effect.READ, target.text, Asset.FILES)
        else:
            yield paths.reading(target.text, quoted)


def _beside(target: Argument, arguments: list[Argument]) -> list[Argument]:
    """The arguments in the same object as the path. A tool that writes several files has one object for each."""
    limits.spend(len(arguments) // 100)
    return [each for each in arguments if each.path.startswith(f"{target.path.rpartition('.')[0]}.")]


def _note_contents(full: str, words: list[str], arguments: list[Argument], scope: Scope) -> None:
    """Note what the tool puts in the file: all of its text, an addition, or replacements."""
    modes = [each.text for each in texts(arguments, "mode")]
    is_appended = "append" in (*words, *modes) or is_true(arguments, "append")
    is_part = is_appended or not {"insert", "edit", "replace", "patch"}.isdisjoint(words)
    for content in named(arguments, CONTENT_NAMES):
        if isinstance(content.value, str):
            scope.note(
                Edited(full, "", content.text, is_appended=is_appended) if is_part else Wrote(full, content.text)
            )
    olds = {each.path.rpartition(".")[0]: each.text for each in named(arguments, OLD_NAMES)}
    for new in named(arguments, NEW_NAMES):
        old = olds.get(new.path.rpartition(".")[0], "")
        scope.note(Edited(full, old, new.text, is_everywhere=is_true(arguments, "replace_all")))
