"""The managers' commands. They need the plugin."""

from typing import Annotated, Any

from typer import Argument, Option, Typer

from knowns.commands import arguments as a
from knowns.console import say, say_json, table, warn

app = Typer(help="Accounts, roles and standing.", no_args_is_help=True, rich_markup_mode=None)

Email = Annotated[str, Argument(metavar="EMAIL")]


def _call(folder: a.Folder, url: str | None, method: str, path: str, **body: Any) -> Any:
    from knowns.deployment.connection import connect
    from knowns.study.folder import StudyFolder

    study = StudyFolder.open(folder)
    return connect(study, url).plugin(method, path.format(study=study.id), json=body or None)


@app.command()
def add(
    folder: a.Folder,
    email: Email,
    role: Annotated[str, Option(help="annotator or manager.")] = "annotator",
    as_json: a.AsJson = False,
    url: a.Url = None,
) -> None:
    """Make an account that can log in."""
    account = _call(folder, url, "POST", "accounts", email=email, role=role)
    if as_json:
        say_json(account)
    else:
        say(f"Email:    {account['email']}\nPassword: {account['password']}")


@app.command()
def invite(folder: a.Folder, url: a.Url = None) -> None:
    """Print the link with which people sign up as annotators."""
    from knowns.deployment.connection import connect
    from knowns.study.folder import StudyFolder

    studio = connect(StudyFolder.open(folder), url)
    link = studio.call("GET", "/api/invite")["invite_url"]
    say(studio.url + link if link.startswith("/") else link)


@app.command("set")
def set_standing(
    folder: a.Folder,
    email: Email,
    role: Annotated[str | None, Option(help="annotator or manager.")] = None,
    cap: Annotated[int | None, Option(min=0, help="The most tasks for this person; 0 means the study's cap.")] = None,
    url: a.Url = None,
) -> None:
    """Change a person's role or cap."""
    _call(folder, url, "POST", "standing", email=email, role=role, cap=cap)
    say(f"Changed {email}.")


@app.command()
def exclude(folder: a.Folder, email: Email, url: a.Url = None) -> None:
    """Stop a person. Their annotations are kept but no longer count, and their tasks open again."""
    _call(folder, url, "POST", "standing", email=email, excluded=True)
    say(f"Excluded {email}. Run `knowns export` for the analysis to follow.")


@app.command()
def restore(folder: a.Folder, email: Email, url: a.Url = None) -> None:
    """End a person's exclusion or pause."""
    _call(folder, url, "POST", "standing", email=email, excluded=False)
    say(f"Restored {email}.")


def assign(
    folder: a.Folder,
    to: Annotated[
        list[str] | None, Option(metavar="EMAIL", help="Share among these people, and not all annotators. Repeat it.")
    ] = None,
    leaver: Annotated[
        str | None, Option("--from", metavar="EMAIL", help="Share out only this person's open tasks.")
    ] = None,
    project: Annotated[list[str] | None, Option(help="Only really-know, should-know or rating.")] = None,
    clear: Annotated[bool, Option("--clear", help="Return the tasks to the common pool.")] = False,
    url: a.Url = None,
) -> None:
    """Share out the open tasks evenly, in place of any earlier assignment."""
    shares = _call(
        folder, url, "POST", "studies/{study}/assign", to=to or [], leaver=leaver, clear=clear, projects=project or []
    )
    if shares["tasks"]:
        table(("Person", "Tasks given"), sorted(shares["tasks"].items()))
    else:
        say("The tasks are in the common pool." if clear else "Nobody was given a task.")
    if shares["unplaced"]:
        then = "They are open to any other annotator." if leaver else "Add people and assign again, or use --clear."
        warn(f"{shares['unplaced']} places have nobody, because a person does each task only once. {then}")


def status(folder: a.Folder, as_json: a.AsJson = False, url: a.Url = None) -> None:
    """Show progress, quality and cost."""
    found = _call(folder, url, "GET", "studies/{study}/status")
    if as_json:
        say_json(found)
        return
    for rows, columns in (
        (found["projects"], "title tasks complete open_places waiting alpha"),
        (
            found["people"],
            "email state training_attempts annotations rejected minutes lexical_accuracy syntactic_accuracy pay",
        ),
    ):
        table(
            [column.replace("_", " ").capitalize() for column in columns.split()],
            ([row[c] for c in columns.split()] for row in rows),
        )
    cost = found["cost"]
    say(
        f"Cost so far: {cost['so_far']:,.2f}. To come: {cost['to_come']:,.2f}."
        + (f" Limit: {cost['limit']:,.2f}." if cost["limit"] else "")
    )
