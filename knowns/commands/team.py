"""The managers' commands. They need the plugin."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from converters.errors import InputError
from converters.network import is_local
from knowns.commands import arguments as a
from knowns.console import say, say_json, table, warn

if TYPE_CHECKING:
    from converters.studio.client import Studio
    from knowns.study.folder import StudyFolder

app = Typer(help="Accounts, roles, standing and pay.", no_args_is_help=True, rich_markup_mode=None)

Email = Annotated[str, Argument(metavar="EMAIL")]


def _open(folder: Path, url: str | None) -> "tuple[StudyFolder, Studio]":
    from knowns.deployment.connection import connect
    from knowns.study.folder import StudyFolder

    return (study := StudyFolder.open(folder)), connect(study, url)


def _call(folder: Path, url: str | None, path: str, **body: Any) -> Any:
    study, studio = _open(folder, url)
    return studio.plugin("POST", path.format(study=study.id), json=body)


@app.command()
def add(
    folder: a.Folder,
    email: Email,
    role: Annotated[str, Option(help="annotator or manager.")] = "annotator",
    as_json: a.AsJson = False,
    url: a.Url = None,
) -> None:
    """Make an account that can log in."""
    account = _call(folder, url, "accounts", email=email, role=role)
    if as_json:
        say_json(account)
    else:
        say(f"Email:    {account['email']}\nPassword: {account['password']}")


@app.command()
def invite(
    folder: a.Folder,
    prolific: Annotated[
        str | None, Option(metavar="CODE", help="Make the link for a study on Prolific, with this completion code.")
    ] = None,
    screen_out: Annotated[
        str | None, Option(metavar="CODE", help="For those who fail training or are paused. By default one is made.")
    ] = None,
    project: Annotated[
        str | None, Option(help="check, really-know or should-know. By default check, if there is a plan.")
    ] = None,
    tasks: Annotated[int | None, Option(min=1, help="How many tasks each participant does. At first 20.")] = None,
    places: Annotated[int | None, Option(min=1, help="The most accounts that the link makes. At first 100.")] = None,
    reward: Annotated[
        float | None, Option(min=0, help="What Prolific pays each who finishes. Bonuses leave it out.")
    ] = None,
    revoke: Annotated[bool, Option("--revoke", help="Admit nobody new by this code's link.")] = False,
    as_json: a.AsJson = False,
    url: a.Url = None,
) -> None:
    """Print the link with which people become annotators. Run again with the same code, it changes the link's terms."""
    terms = {"screen_out_code": screen_out, "kind": project, "tasks": tasks, "places": places, "reward": reward}
    if prolific is None and (revoke or any(value is not None for value in terms.values())):
        raise InputError("These options are for a study on Prolific. Add --prolific CODE.")
    study, studio = _open(folder, url)
    if prolific is None:
        link = studio.call("GET", "/api/invite")["invite_url"]
        link = studio.url + link if link.startswith("/") else link
        say_json({"url": link}) if as_json else say(link)
        return
    found = studio.plugin("POST", f"studies/{study.id}/invitations", json=terms | {"code": prolific, "revoke": revoke})
    if revoke:
        say_json({"is_revoked": True}) if as_json else say("The link admits nobody new. Those who began can finish.")
    elif as_json:
        say_json({"url": studio.url + found.pop("path")} | found)
    else:
        say(studio.url + found["path"])
        _describe_visit(found, studio.url)


def _describe_visit(terms: dict[str, Any], url: str) -> None:
    warn(
        f"Each of up to {terms['places']} participants trains, and does {terms['tasks']} {terms['project']} tasks: "
        f"about {terms['minutes']:g} minutes, which earn {terms['earnings']:.2f}.\n"
        f"Completion code: {terms['completion_code']}\n"
        f"Screen-out code: {terms['screen_out_code']} (add it to the study on Prolific)"
    )
    if not terms["reward"]:
        warn("Give Prolific's reward with --reward, or the bonus list will pay it a second time.")
    if is_local(url):
        warn("Participants cannot reach this address. Push the study to a public server, and invite there.")


@app.command()
def reset(folder: a.Folder, email: Email, as_json: a.AsJson = False, url: a.Url = None) -> None:
    """Give a person a new password, or a participant from Prolific a link for another browser."""
    _, studio = _open(folder, url)
    found = studio.plugin("POST", "reset", json={"email": email})
    found |= {"url": studio.url + found.pop("path")} if "path" in found else {}
    say_json(found) if as_json else say(found.get("url") or f"Password: {found['password']}")


@app.command()
def pay(
    folder: a.Folder,
    prolific: Annotated[bool, Option("--prolific", help="The participants' bonuses, to paste into Prolific.")] = False,
    mark_paid: Annotated[bool, Option("--mark-paid", help="Enter what is printed as paid out.")] = False,
    as_json: a.AsJson = False,
    url: a.Url = None,
) -> None:
    """Print what each person is owed, without what was already paid."""
    owed = _call(folder, url, "studies/{study}/payday", prolific=prolific, mark_paid=mark_paid)
    if as_json:
        say_json(owed)
        return
    for name, amount in sorted(owed.items()):
        say(f"{name},{amount:.2f}")
    warn(f"{'Marked as paid' if mark_paid else 'Owed'}: {sum(owed.values()):,.2f}, to {len(owed)} people.")


@app.command("set")
def set_standing(
    folder: a.Folder,
    email: Email,
    role: Annotated[str | None, Option(help="annotator or manager.")] = None,
    cap: Annotated[int | None, Option(min=0, help="The most tasks for this person; 0 means the study's cap.")] = None,
    url: a.Url = None,
) -> None:
    """Change a person's role or cap."""
    _call(folder, url, "standing", email=email, role=role, cap=cap)
    say(f"Changed {email}.")


@app.command()
def exclude(folder: a.Folder, email: Email, url: a.Url = None) -> None:
    """Stop a person. Their annotations are kept but no longer count, and their tasks open again."""
    _set_excluded(folder, url, email, is_excluded=True)
    say(f"Excluded {email}. Run `knowns export` for the analysis to follow.")


@app.command()
def restore(folder: a.Folder, email: Email, url: a.Url = None) -> None:
    """End a person's exclusion or pause."""
    _set_excluded(folder, url, email, is_excluded=False)
    say(f"Restored {email}.")


def _set_excluded(folder: Path, url: str | None, email: str, *, is_excluded: bool) -> None:
    from knowns.deployment.exporting import set_excluded

    study, studio = _open(folder, url)
    set_excluded(study, studio, email.strip().lower(), is_excluded=is_excluded)
    if is_excluded and study.inherited.exists():
        warn(
            "Their inherited answers stop counting too. `knowns prepare`, then `up` or `push`, opens those tasks again."
        )


def assign(
    folder: a.Folder,
    to: Annotated[
        list[str] | None, Option(metavar="EMAIL", help="Share among these people, and not all annotators. Repeat it.")
    ] = None,
    leaver: Annotated[
        str | None, Option("--from", metavar="EMAIL", help="Share out only this person's open tasks.")
    ] = None,
    project: Annotated[list[str] | None, Option(help="Only check, really-know, should-know or rating.")] = None,
    clear: Annotated[bool, Option("--clear", help="Return the tasks to the common pool.")] = False,
    url: a.Url = None,
) -> None:
    """Share out the open tasks evenly, in place of any earlier assignment."""
    shares = _call(
        folder, url, "studies/{study}/assign", to=to or [], leaver=leaver, clear=clear, projects=project or []
    )
    if shares["tasks"]:
        table(("Person", "Tasks given"), sorted(shares["tasks"].items()))
    else:
        say("The tasks are in the common pool." if clear else "Nobody was given a task.")
    if shares["passed_over"]:
        warn(f"Passed over, as excluded, paused or at a cap: {', '.join(shares['passed_over'])}")
    if shares["unplaced"]:
        then = "They are open to any other annotator." if leaver else "Add people and assign again, or use --clear."
        warn(f"{shares['unplaced']} places have nobody, because a person does each task once, up to their cap. {then}")


def status(folder: a.Folder, as_json: a.AsJson = False, url: a.Url = None) -> None:
    """Show progress, quality and cost."""
    from knowns.deployment.projects import note_unsent_settings

    study, studio = _open(folder, url)
    found = studio.plugin("GET", f"studies/{study.id}/status")
    note_unsent_settings(study, studio)
    if as_json:
        say_json(found)
        return
    people = [person | {"assigned": sum(person["assigned"].values())} for person in found["people"]]
    for rows, columns in (
        (found["projects"], "title tasks complete open_places given_up waiting alpha"),
        (
            people,
            "email state training_attempts assigned annotations rejected minutes lexical_accuracy syntactic_accuracy "
            "pay owed",
        ),
    ):
        table(
            [column.replace("_", " ").capitalize() for column in columns.split()],
            ([row[c] for c in columns.split()] for row in rows),
        )
    cost = found["cost"]
    say(
        f"Cost so far: {cost['so_far']:,.2f}. To come: {cost['to_come']:,.2f}, if every project is finished."
        + (f" Limit: {cost['limit']:,.2f}." if cost["limit"] else "")
    )
    if any(project["interface"] == "check" for project in found["projects"]):
        times = found["check_seconds"]
        measured = (
            f"Measured: {times['measured']:.0f} seconds, the median of {times['checks']}." if times["checks"] else ""
        )
        say(f"A check is paid for {times['assumed']:g} seconds. {measured or 'None has been timed yet.'}")
