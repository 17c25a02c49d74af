"""A study keeps its identity on a server."""

import shutil

import pytest
from making import read_rows, ticks
from servers import edit_settings

pytestmark = pytest.mark.slow


def test_a_copy_does_not_take_over_but_a_moved_folder_goes_on(pushed, knowns, tmp_path):
    study = pushed(hourly_wage=20)
    whole = shutil.copytree(study.folder, tmp_path / "whole")
    bare = shutil.copytree(study.folder, tmp_path / "bare", ignore=shutil.ignore_patterns("studio"))
    for copy in (whole, bare):
        edit_settings(copy, hourly_wage=40)
        assert "looks like a copy" in knowns("push", copy, "--url", study.url, status=2)
    assert "other values than study.toml for hourly_wage" in knowns("status", whole)
    assert study.status()["cost"]["to_come"] == 30

    edit_settings(whole, id=f"{study.id}-2")
    assert pushed(whole).really != study.really
    assert pushed(study.folder.rename(tmp_path / "moved")).really == study.really
    knowns("push", bare, "--url", study.url, "--take-over")
    assert study.status()["cost"]["to_come"] == 60


def test_instructions_follow_the_settings_until_a_manager_edits_them(pushed, knowns):
    study = pushed(min_seconds=41)
    really, should = (f"/api/projects/{project}/" for project in (study.really, study.should))
    study.manager.http.patch(really, json={"expert_instruction": "Ask Pat."}).raise_for_status()
    edit_settings(study.folder, min_seconds=43)
    assert "Really-Know keeps the instructions as edited" in knowns("push", study.folder, "--url", study.url)
    assert study.manager.get(really)["expert_instruction"] == "Ask Pat."
    assert "43" in study.manager.get(should)["expert_instruction"]
    assert not (study.folder / "studio/replaced").exists()


def test_an_export_says_what_was_deleted_and_a_deleted_project_keeps_its_votes(pushed, knowns):
    study = pushed()
    person = study.person()
    stored = person.submit(person.next(study.really)["id"], ticks()).json()
    person.answer_next(study.should, ticks())
    knowns("export", study.folder)
    for path in (f"/api/annotations/{stored['id']}/", f"/api/projects/{study.should}/"):
        study.manager.http.delete(path).raise_for_status()
    said = knowns("export", study.folder)
    assert "1 annotations of earlier exports have been deleted" in said
    assert "The server has no Should-Know project" in said
    pushed(study.folder)
    knowns("export", study.folder)
    knowns("analyze", study.folder)
    assert [row["interface"] for row in read_rows(study.folder / "results/votes.csv")] == ["should-know"]
