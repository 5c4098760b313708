"""`gridplay homework` and `gridplay mark`. The handlers import late, so that help is instant."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gridplay.cli import output

_ASSIGNMENT = "bandits, value-iteration, q-learning, exploration, dqn, or a teacher's .lesson file"


def _homework(command: ArgumentParser) -> None:
    """Write an assignment's starter files."""
    command.add_argument("assignment", metavar="ASSIGNMENT", help=_ASSIGNMENT)
    command.add_argument("folder", type=Path, metavar="DIR", help="no file in it is replaced")
    command.set_defaults(handler="homework:homework")


def _mark(command: ArgumentParser) -> None:
    """Mark one submission, or a folder or zip of them."""
    command.usage = "%(prog)s ASSIGNMENT PATH [options]"
    command.epilog = "This runs the submitted code with your rights. It is no sandbox."
    add = command.add_argument
    add("assignment", metavar="ASSIGNMENT", help=_ASSIGNMENT)
    add("path", type=Path, metavar="PATH", help="a file, a folder, or a zip from Moodle or Canvas")
    add("--csv", type=Path, metavar="FILE", help="write a gradebook")
    add("--feedback", type=Path, metavar="DIR", help="write a text file for each student")
    add("--json", action="store_true", help="print one JSON object and no more")
    command.set_defaults(handler="homework:mark")


COMMANDS = _homework, _mark


def homework(options: Namespace) -> None:
    from gridplay.teaching.assignments import read_assignment, write_starters

    assignment = read_assignment(options.assignment)
    written = write_starters(assignment, options.folder)
    paths = [options.folder / name for name in assignment.starters]
    for path in paths:
        output.say(f"Wrote {path}." if path in written else f"Kept {path}, which is already there.")
    words = [f'"{word}"' if " " in word else word for word in (options.assignment, str(paths[0]))]
    output.say(f"Edit it, then see your marks with: gridplay mark {' '.join(words)}")


def mark(options: Namespace) -> None:
    from gridplay.teaching.assignments import read_assignment
    from gridplay.teaching.marking import reports
    from gridplay.teaching.marking.marks import mark_all
    from gridplay.teaching.marking.submissions import find_submissions

    assignment = read_assignment(options.assignment)
    starters = [assignment.path.parent / name for name in assignment.starters]
    submissions = find_submissions(options.path, assignment.wanted)
    reports.check_outputs(options.csv, options.feedback, [options.path, assignment.path, *starters])
    with output.progress_bar("Marking") as show:
        marked = mark_all(assignment, submissions, show)
    words = reports.feedback(marked[0]) if len(marked) == 1 else reports.summary(marked)
    fields = {"assignment": assignment.title, "submissions": list(map(reports.as_json, marked))}
    output.result(fields, words, options.json)
    if options.feedback:
        reports.write_feedback(options.feedback, assignment.title, marked)
        output.say(f"Saved each student's feedback in {options.feedback}.", options.json)
    elif len(marked) > 1 and not options.json:
        output.note("Add --feedback DIR to get each student's notes.")
    output.write(options.csv, lambda path: reports.write_gradebook(path, marked), options.json)
